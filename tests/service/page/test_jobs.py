"""Work that runs in the background: checking, gathering, evaluating and comparing."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

import claimeval
from claimeval.pipeline.browsing import get_category, get_claim
from tests.loopback import Reply, article
from tests.service.page.conftest import follow, load_example, press, region

PARAGRAPH = "The harbour office said on Monday that the ferry to Wrenmouth runs every day in winter. " * 3


def check(tab, category, text, leave_out=""):
    tab.goto(f"/?category={category}")
    tab.get_by_label("Claim", exact=True).fill(text)
    tab.get_by_text("Search options").click()
    tab.get_by_label("Leave out").fill(leave_out)
    tab.get_by_label("Stance").select_option("given")
    press(tab, "Check")


def test_a_check_ends_on_the_claim_with_its_quotes_and_what_was_not_read(tab, web, category):
    text = "Wrenmouth ferry"
    web.publish(text, 1, article(PARAGRAPH))
    web.publish(text, 2, Reply("Gone", 404))
    check(tab, category, text)
    expect(region(tab, "Verdict").locator("h2")).to_have_text("Insufficient")
    expect(tab.locator("h1")).to_have_text(text)
    expect(tab.locator("blockquote").first).to_contain_text("The harbour office said")
    expect(tab.locator("section", has_text="Could not be read")).to_contain_text("404")


def test_a_check_is_followed_cancelled_resumed_and_listed_by_its_claim(tab, web, store, category):
    text = "A search that hangs"
    web.stall(text)
    check(tab, category, text)
    expect(region(tab, "Job")).to_contain_text("Gathering…")
    press(tab, "Cancel")
    expect(tab.get_by_role("alert")).to_contain_text("stays in the category")
    del web.trouble[text]
    press(tab, "Resume")
    expect(region(tab, "Verdict")).to_be_visible()

    claim_id = parse_qs(urlsplit(tab.url).query)["id"][0]
    claimeval.drop_claim(store, category, claim_id)
    follow(tab, "Jobs")
    tab.get_by_role("link", name=f"Check: {text}").first.click()
    expect(tab.get_by_text("This claim has since been removed")).to_be_visible()


def test_the_options_of_a_check_hold_for_that_claim_and_only_for_it(tab, web, store, category):
    quote = {"claim_id": "old", "url": "a.example", "text": "The museum is open."}
    claimeval.import_rows(store, category, [{"id": "old", "text": "The museum is open"}], [quote])
    claimeval.evaluate(store, category, stance=lambda claim, text: "supports")
    text = "The ferry to Wrenmouth runs in winter"
    url = web.publish(text, 1, article(PARAGRAPH))
    check(tab, category, text, leave_out=urlsplit(url).hostname)
    press(tab, "Search for evidence")
    expect(region(tab, "Job")).to_contain_text("0 quotes added")
    assert get_claim(store, category, "old")["verdict"] == "true"


def test_a_check_whose_search_fails_says_so_and_is_retried(tab, web, category):
    text = "The search service is out of order"
    web.trouble[text] = Reply(status=403)
    check(tab, category, text)
    expect(tab.get_by_role("alert")).to_contain_text("The job failed")
    del web.trouble[text]
    press(tab, "Retry")
    expect(tab.get_by_text("The search found nothing")).to_be_visible()


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"text": "Long " * 500}, "2,000 characters"), ({"search": "documents"}, "CLAIMEVAL_DOCUMENTS")],
)
def test_the_form_refuses_a_check_that_could_only_fail(site, category, fields, cause):
    reply = site.post("/", data={"text": "Reeds float", "category": category} | fields)
    assert (reply.status_code, cause in reply.text, "Reeds float" in reply.text) == (
        422,
        True,
        "text" not in fields,
    )


def test_a_failed_search_is_told_apart_from_an_empty_one(tab, web, store, category):
    claims = [{"id": "refused", "text": "Reed bread"}, {"id": "empty", "text": "Kelp tea"}]
    claimeval.import_rows(store, category, claims=claims)
    web.trouble["Reed bread as food"] = Reply(status=403)
    web.publish("Kelp tea as food", 1, article(PARAGRAPH))
    web.publish("Kelp tea as food", 2, Reply("Gone", 404))
    tab.goto(f"/categories/{category}/gather")
    tab.get_by_label("Query").fill("as food")
    press(tab, "Gather")
    expect(tab.get_by_role("alert")).to_contain_text("must hold {claim}")
    tab.get_by_label("Query").fill("{claim} as food")
    press(tab, "Gather")
    expect(tab.locator("li", has_text="Kelp tea")).to_contain_text("Nothing found")
    expect(tab.get_by_text("1 page could not be read")).to_be_visible()
    follow(tab, "Reed bread")
    expect(tab.get_by_text("The search did not work")).to_be_visible()
    follow(tab, "Gather")
    expect(tab.get_by_label("Query")).to_have_value("{claim} as food")


def test_pasted_rules_are_checked_tried_changed_and_applied(tab, store, category):
    load_example(store, category)
    tab.goto(f"/categories/{category}/evaluate")
    tab.get_by_text("Your own rules, stance and solver").click()
    rules = tab.get_by_label("Your own rules")
    rules.fill("\n\n0.01: !Correct(C) => ^2")
    press(tab, "Evaluate")
    expect(tab.get_by_role("alert")).to_contain_text("add to the model, or replace it?")
    tab.get_by_label("What these rules do").select_option("add")
    press(tab, "Dry run")
    expect(tab.get_by_role("alert")).to_contain_text(re.compile(r"rules.psl(:|, line )3\b"))
    expect(tab.get_by_role("alert")).to_have_css("font-family", re.compile("monospace"))
    rules.fill("0.0001: !Correct(C) ^2")
    press(tab, "Dry run")
    expect(tab.get_by_text("This was a dry run")).to_be_visible()
    expect(tab.get_by_text("No verdict would change")).to_be_visible()
    assert get_category(store, category)["runs"] == 1

    follow(tab, "Change the rules")
    expect(rules).to_have_value(re.compile(r"0.0001: !Correct.*include default", re.DOTALL))
    tab.go_back()
    press(tab, "Apply")
    expect(tab.get_by_text("No verdict changed")).to_be_visible()
    tab.goto(f"/categories/{category}/evaluate")
    expect(tab.locator("details pre")).to_contain_text("0.0001: !Correct(C) ^2")


def test_models_are_compared_with_plots(tab, store, example):
    tab.goto(f"/categories/{example}/compare")
    boxes = tab.get_by_role("group", name="Models").get_by_role("checkbox")
    for box in boxes.all():
        box.uncheck()
    press(tab, "Compare")
    expect(tab.get_by_role("alert")).to_contain_text("Tick at least one model")
    for box in boxes.all():
        box.set_checked(box.get_attribute("value") in ("vote", "truthfinder"))
    press(tab, "Compare")
    expect(tab.locator("tbody tr")).to_have_count(2)
    results = claimeval.compare(store, example, models=["vote", "truthfinder"])["categories"][0]["results"]
    expect(tab.locator("tbody strong")).to_have_text([f"{row['accuracy']:.3f}" for row in results.values()])
    tab.wait_for_load_state()
    assert tab.locator(".card.flush").evaluate("table => table.scrollWidth <= table.clientWidth")
    assert tab.locator("img.plot").evaluate_all("all => all.map(plot => plot.naturalWidth > 0)") == [True] * 2


def test_rules_are_shown_with_their_cypher_and_never_read_from_a_path(site, tmp_path):
    assert "MATCH" in site.get("/rules", params={"rules": "paper"}).text
    file = tmp_path / "private.psl"
    file.write_text("// Not for visitors\ninclude paper\n")
    reply = site.get("/rules", params={"rules": str(file)})
    assert reply.status_code == 422
    assert "Not for visitors" not in reply.text
