"""Work that runs in the background: checking, gathering, evaluating and comparing."""

import threading

from playwright.sync_api import expect

import claimeval
from claimeval.pipeline.browsing import get_category
from tests.loopback import Reply, article
from tests.service.page.conftest import follow, press, region

PARAGRAPH = "The harbour office said on Monday that the ferry to Wrenmouth runs every day in winter. " * 3


def check(tab, category, text):
    tab.goto(f"/?category={category}")
    tab.get_by_label("Claim", exact=True).fill(text)
    tab.get_by_text("Search options").click()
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


def test_a_check_shows_progress_and_is_cancelled(tab, web, category):
    text, released = "A search that hangs", threading.Event()
    web.trouble[text] = lambda request: released.wait(60) and Reply(status=500)
    try:
        check(tab, category, text)
        expect(region(tab, "Job")).to_contain_text("Gathering…")
        press(tab, "Cancel")
        expect(tab.get_by_role("alert")).to_contain_text("The job was cancelled")
    finally:
        released.set()


def test_a_failed_search_is_told_apart_from_an_empty_one(tab, web, store, category):
    claims = [{"id": "refused", "text": "Reed bread"}, {"id": "empty", "text": "Kelp tea"}]
    claimeval.import_rows(store, category, claims=claims)
    web.trouble["Reed bread as food"] = Reply(status=403)
    tab.goto(f"/categories/{category}/gather")
    tab.get_by_label("Query").fill("as food")
    press(tab, "Gather")
    expect(tab.get_by_role("alert")).to_contain_text("must hold {claim}")
    tab.get_by_label("Query").fill("{claim} as food")
    press(tab, "Gather")
    expect(tab.locator("li", has_text="Kelp tea")).to_contain_text("Nothing found")
    follow(tab, "Reed bread")
    expect(tab.get_by_text("The search did not work")).to_be_visible()
    follow(tab, "Gather")
    expect(tab.get_by_label("Query")).to_have_value("{claim} as food")


def test_pasted_rules_are_checked_at_once_and_a_dry_run_stores_nothing(tab, store, example):
    tab.goto(f"/categories/{example}/evaluate")
    tab.get_by_text("Your own rules, stance and solver").click()
    tab.get_by_label("Your own rules").fill("1: Nonsense(C) -> Correct(C)")
    press(tab, "Dry run")
    expect(tab.get_by_role("alert")).to_contain_text("Nonsense")
    tab.get_by_label("Your own rules").fill("include paper\n1: !Correct(C) ^2")
    press(tab, "Dry run")
    expect(tab.get_by_text("This was a dry run")).to_be_visible()
    expect(tab.locator(".facts")).to_contain_text("rules.psl")
    assert get_category(store, example)["runs"] == 1


def test_models_are_compared_with_plots(tab, store, example):
    tab.goto(f"/categories/{example}/compare")
    for box in tab.get_by_role("group", name="Models").get_by_role("checkbox").all():
        box.set_checked(box.get_attribute("value") in ("vote", "sums"))
    press(tab, "Compare")
    expect(tab.locator("tbody tr")).to_have_count(2)
    results = claimeval.compare(store, example, models=["vote", "sums"])["categories"][0]["results"]
    expect(tab.locator("tbody strong")).to_have_text([f"{row['accuracy']:.3f}" for row in results.values()])
    tab.wait_for_load_state()
    assert tab.locator("img.plot").evaluate_all("all => all.map(plot => plot.naturalWidth > 0)") == [True] * 2


def test_rules_are_shown_with_their_cypher_and_never_read_from_a_path(site, tmp_path):
    assert "MATCH" in site.get("/rules", params={"rules": "paper"}).text
    file = tmp_path / "private.psl"
    file.write_text("// Not for visitors\ninclude paper\n")
    reply = site.get("/rules", params={"rules": str(file)})
    assert reply.status_code == 422
    assert "Not for visitors" not in reply.text
