"""What every screen owes its readers, and the screens for long lists and for errors."""

import socket
from operator import itemgetter

import pytest
from playwright.sync_api import expect

import claimeval
from claimeval.pipeline.paging import PAGE_SIZE
from claimeval.service.app import create_app
from claimeval.settings import Settings
from claimeval.store.categories import remember
from tests.chromium import PATIENCE_MILLISECONDS
from tests.service.page.conftest import CATEGORY_SCREENS, follow, press, region

SITE_SCREENS = ("/", "/upload", "/rules", "/jobs")
AUDIT = """() => {
  document.querySelectorAll("details").forEach(part => part.open = true);
  const fields = [...document.querySelectorAll("input:not([type=hidden]), select, textarea")];
  return {
    overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
    unlabelled: fields.filter(field => !field.labels.length).map(field => field.name),
    headings: document.querySelectorAll("h1").length,
  };
}"""


def test_every_screen_fits_a_phone_and_names_its_fields(tab, example):
    tab.set_viewport_size({"width": 340, "height": 700})
    for path in (*SITE_SCREENS, *(f"/categories/{example}{screen}" for screen in CATEGORY_SCREENS)):
        reply = tab.goto(path)
        assert reply.status == 200, path
        assert "unsafe" not in reply.headers["content-security-policy"]
        assert tab.evaluate(AUDIT) == {"overflow": 0, "unlabelled": [], "headings": 1}, path


def test_a_claim_shows_its_explanation(tab, store, example):
    explanation = claimeval.explain(store, example, "cloudfowl")
    tab.goto(f"/categories/{example}/claim?id=cloudfowl")
    expect(region(tab, "Verdict")).to_contain_text(explanation["reason"])
    for side, stance in (("For", "supports"), ("Against", "refutes")):
        sources = [source for source in explanation["sources"] if source["stance"] == stance]
        assert sources
        expect(region(tab, side).locator("h3 a")).to_have_text([source["domain"] for source in sources])
    expect(tab.locator(".pulls")).to_be_hidden()
    tab.get_by_text("How it adds up").click()
    pulls = [f"{abs(source['pull']):.2f}" for source in explanation["sources"] if source["pull"]]
    expect(tab.locator(".pulls td.number")).to_contain_text(pulls)
    expect(tab.locator(".picture .source")).to_have_count(len(explanation["sources"]))


def test_more_quotes_are_those_of_one_source(tab, store, example):
    loudest = max(
        claimeval.explain(store, example, "lantern-fish")["sources"], key=itemgetter("passage_count")
    )
    tab.goto(f"/categories/{example}/claim?id=lantern-fish")
    tab.get_by_role("link", name="more quotes").click()
    expect(tab.locator("h3")).to_have_text([loudest["domain"]] * loudest["passage_count"])


def test_an_interrupted_import_is_named_in_place_of_the_claims(site, store, category):
    claimeval.import_rows(store, category, claims=[{"text": "Half written"}])
    remember(store, category, unfinished="import", unfinished_files=["--claims big.csv"])
    screen = site.get(f"/categories/{category}").text
    assert "big.csv" in screen
    assert "Half written" not in screen
    refused = site.get(f"/categories/{category}/data/claims.csv")
    assert (refused.status_code, refused.headers["Content-Type"]) == (409, "text/html; charset=utf-8")
    assert "big.csv" in refused.text


def test_the_chance_of_a_claim_with_no_evidence_is_called_a_prior(tab, store, category):
    claims = [{"id": n, "text": f"Claim {n}", "label": n % 2 == 0} for n in range(20)]
    evidence = [{"claim_id": n, "url": "Desk", "stance": ("supports", "refutes")[n % 2]} for n in range(20)]
    claimeval.import_rows(store, category, claims=[*claims, {"text": "Unheard of"}], evidence=evidence)
    claimeval.evaluate(store, category)
    tab.goto(f"/categories/{category}")
    follow(tab, "Unheard of")
    expect(region(tab, "Verdict")).to_contain_text("only a prior")


def test_a_claim_is_found_and_labelled_by_keyboard_alone(tab, store, category):
    claimeval.import_rows(store, category, claims=[{"text": "Apples"}, {"text": "Pears"}])

    def activate(name):
        for _ in range(60):
            tab.keyboard.press("Tab")
            if tab.evaluate("document.activeElement.textContent") == name:
                with tab.expect_navigation():
                    return tab.keyboard.press("Enter")
        raise AssertionError(f"Tab never reaches {name}.")

    tab.goto(f"/categories/{category}")
    with tab.expect_navigation():
        tab.keyboard.type("/pear\n")
    expect(tab.locator("tbody a")).to_have_text(["Pears"])
    activate("Pears")
    activate("False")
    expect(region(tab, "Verdict").locator("h2")).to_have_text("False")


def test_long_lists_come_in_pages_that_keep_their_filter(tab, store, category):
    count = 2 * PAGE_SIZE + 7
    claims = [{"id": f"{n:03}", "text": f"Claim {n}", "label": "true"} for n in range(count)]
    evidence = [{"claim_id": "000", "url": f"site-{n}.example", "stance": "supports"} for n in range(count)]
    claimeval.import_rows(store, category, claims=[*claims, {"text": "Other"}], evidence=evidence)
    lists = {"?q=claim": "tbody tr", "/sources": "tbody tr", "/claim/quotes?id=000": ".quote"}
    for path, rows in lists.items():
        tab.goto(f"/categories/{category}{path}")
        assert tab.locator(rows).count() == PAGE_SIZE
        follow(tab, "Last")
        expect(tab.locator(rows)).to_have_count(7)
    tab.goto(f"/categories/{category}/claim?id=000")
    assert tab.locator(".quote").count() < count


def test_forms_work_without_scripts(chromium, site, store, category):
    with chromium.new_context(base_url=site.url, java_script_enabled=False) as context:
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        tab = context.new_page()
        tab.goto(f"/upload?category={category}")
        file = {"name": "claims.csv", "mimeType": "text/csv", "buffer": b"text\nApples\n"}
        tab.get_by_label("Claims").set_input_files(file)
        press(tab, "Preview")
        tab.get_by_label("Claims", exact=True).set_input_files(file)
        press(tab, "Import")
        expect(region(tab, "Report")).to_contain_text("Claims: 1 added")


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/nowhere", 404, "Not found"),
        ("/jobs/unknown", 404, "There is no job"),
        ("/categories/unknown", 404, "There is no category"),
        ("/categories/{}/claim?id=unknown", 404, "has no claim"),
        ("/categories/{}/source?name=unknown", 404, "has no source"),
        ("/categories/{}?sort=sideways", 422, "sort must be one of"),
        ("/categories/{}?offset=-1", 422, "offset must be a whole number"),
    ],
)
def test_errors_are_screens_that_name_the_cause(site, example, path, status, cause):
    reply = site.get(path.format(example))
    assert (reply.status_code, reply.headers["Content-Type"]) == (status, "text/html; charset=utf-8")
    assert cause in reply.text


def test_a_newcomer_is_told_what_is_searched_and_what_a_comparison_needs(site, client, store, category):
    claimeval.import_rows(store, category, [{"text": "Reeds float"}])
    assert "Only Wikipedia is searched" in client.get("/").text
    assert "Only Wikipedia is searched" not in site.get("/").text
    assert "goes by searxng" in site.get(f"/categories/{category}/gather").text
    assert "no labels yet" in site.get(f"/categories/{category}/compare").text


def test_an_unforeseen_error_points_to_the_log_and_keeps_its_text_there(client, monkeypatch):
    monkeypatch.setattr("claimeval.service.page.jobs.page_jobs", lambda *_, **__: {}["a secret"])
    reply = client.get("/jobs")
    assert (reply.status_code, "log has the details" in reply.text, "secret" in reply.text) == (
        500,
        True,
        False,
    )


def test_the_database_being_down_has_a_screen():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        app = create_app(Settings.load(neo4j_uri=f"bolt://127.0.0.1:{deaf.getsockname()[1]}"))
        reply = app.test_client().get("/")
    assert (reply.status_code, reply.mimetype) == (503, "text/html")
    assert "Try again" in reply.text
