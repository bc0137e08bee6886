"""Corrections by hand, and seeing what they changed."""

import re

from playwright.sync_api import expect

import claimeval
from claimeval.pipeline.browsing import get_domain, page_evidence
from tests.service.page.conftest import follow, press, region

CLAIM = {"id": "bridge", "text": "The bridge is open"}
QUOTE = {"claim_id": "bridge", "url": "https://news.example/a", "text": "It is\nshut", "stance": "supports"}


def open_bridge(tab, store, category):
    claimeval.import_rows(store, category, claims=[CLAIM], evidence=[QUOTE])
    claimeval.evaluate(store, category, model="vote")
    tab.goto(f"/categories/{category}/claim?id=bridge")


def test_a_corrected_quote_turns_the_verdict(tab, store, category):
    open_bridge(tab, store, category)
    follow(tab, "Edit")
    tab.get_by_label("Side").select_option(label="Against the claim")
    press(tab, "Save")
    expect(tab.get_by_text("Quote's stance: supports → refutes")).to_be_visible()
    assert [change["field"] for change in claimeval.history(store, category)] == ["stance"]
    expect(region(tab, "Verdict")).to_contain_text("stale")

    press(tab, "Evaluate now")
    expect(region(tab, "Job").locator("tbody td")).to_have_text([CLAIM["text"], "True", "False"])
    expect(region(tab, "Verdict").locator("h2")).to_have_text("False")
    expect(region(tab, "Against")).to_contain_text("It is shut")
    expect(tab.get_by_text("stale")).to_have_count(0)


def test_a_refused_correction_keeps_what_was_typed(tab, store, category):
    open_bridge(tab, store, category)
    follow(tab, "Edit")
    tab.get_by_label("Quote").fill("A long correction")
    tab.get_by_label("Date").fill("some day")
    press(tab, "Save")
    expect(tab.get_by_role("alert")).to_contain_text("some day")
    expect(tab.get_by_label("Quote")).to_have_value("A long correction")
    assert claimeval.history(store, category) == []


def test_quotes_and_claims_are_added_edited_and_removed(tab, store, category):
    open_bridge(tab, store, category)
    follow(tab, "Edit")
    follow(tab, "Remove the quote…")
    assert page_evidence(store, category, "bridge")["total"] == 1
    press(tab, "Remove the quote")
    expect(tab.get_by_text("Quote removed:")).to_contain_text("It is shut")

    follow(tab, "Add a quote")
    tab.get_by_label("Address").fill("Harbour office")
    tab.get_by_label("Side").select_option(label="Neutral")
    press(tab, "Save")
    expect(tab.get_by_role("status")).to_have_text("The quote was added.")
    assert [quote["side"] for quote in page_evidence(store, category, "bridge")["items"]] == ["neutral"]

    follow(tab, "Edit or remove the claim")
    tab.get_by_label("Speaker").fill("The mayor")
    press(tab, "Save")
    expect(tab.get_by_text("Said by The mayor")).to_be_visible()
    follow(tab, "Edit or remove the claim")
    follow(tab, "Remove the claim…")
    press(tab, "Remove the claim")
    expect(tab.get_by_text("No claims here")).to_be_visible()
    follow(tab, "History")
    expect(tab.get_by_text("Claim removed:")).to_contain_text(CLAIM["text"])


def test_a_source_is_trusted_distrusted_ignored_and_cleared(tab, store, category):
    open_bridge(tab, store, category)
    region(tab, "For").get_by_role("link", name="news.example", exact=True).click()
    for setting in ("Trust", "Distrust", "Ignore"):
        press(tab, setting)
        expect(tab.get_by_role("button", pressed=True)).to_have_text(setting)
        assert get_domain(store, category, "news.example")["trust"] == setting.lower()
    press(tab, "Clear")
    expect(tab.get_by_text("Trust: ignore → none")).to_be_visible()


def test_the_threshold_is_set_refused_and_reset(site, store, category):
    claimeval.import_rows(store, category, claims=[CLAIM])
    for typed, status, stored in (("0.8", 200, 0.8), ("0.2", 422, 0.8), ("high", 422, 0.8), ("", 200, None)):
        assert site.post(f"/categories/{category}/threshold", data={"threshold": typed}).status_code == status
        assert claimeval.read_threshold(store, category)["threshold"] == stored


def test_sources_are_merged_and_parted(tab, store, category):
    other = QUOTE | {"url": "https://x.com/Harbour/status/1"}
    claimeval.import_rows(store, category, claims=[CLAIM], evidence=[QUOTE, other])
    tab.goto(f"/categories/{category}/sources")
    follow(tab, "x.com/harbour")
    tab.get_by_label("Merge this source into").fill("nowhere.example")
    press(tab, "Merge")
    expect(tab.get_by_role("alert")).to_contain_text("nowhere.example")
    tab.get_by_label("Merge this source into").fill("https://www.news.example/about")
    press(tab, "Merge")
    expect(tab.locator("h1")).to_have_text("news.example")
    expect(region(tab, "Record")).to_contain_text("2 pages")
    press(region(tab, "Other names"), "Part")
    expect(tab.get_by_role("status")).to_contain_text("of its own again")
    assert get_domain(store, category, "x.com/harbour")["pages"] == 1


def test_a_removed_label_leaves_no_figure_of_its_own(tab, store, category):
    claimeval.import_rows(store, category, claims=[CLAIM | {"label": "true"}], evidence=[QUOTE])
    claimeval.evaluate(store, category)
    tab.goto(f"/categories/{category}/claim?id=bridge")
    press(tab, "No label")
    expect(tab.get_by_role("status")).to_contain_text("has no label")
    expect(region(tab, "Verdict")).not_to_contain_text(re.compile(r"100%|1\.00"))
