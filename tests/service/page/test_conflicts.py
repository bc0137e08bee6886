"""No change is made unawares: not from a stale screen, a double click or a stray key."""

import pytest
from playwright.sync_api import expect

import claimeval
from claimeval.gathering.plan import Plan
from claimeval.pipeline.browsing import get_claim, get_domain, get_evidence
from claimeval.pipeline.gather import remembered_plan
from claimeval.store.categories import remember
from claimeval.store.history import authored_by
from tests.service.page.conftest import press, region

CLAIM = {"id": "bridge", "text": "The bridge is open", "label": "true"}
QUOTE = {"id": "q", "claim_id": "bridge", "url": "https://news.example/a", "text": "It is\nopen"}


@pytest.fixture
def screens(store, category):
    claimeval.import_rows(store, category, claims=[CLAIM], evidence=[QUOTE])
    return f"/categories/{category}"


def test_ctrl_enter_on_a_button_erases_nothing(tab, site, store, category, screens):
    claimeval.set_source(store, category, "news.example", "trust")
    for path, button in (("claim?id=bridge", "True"), ("source?name=news.example", "Trust")):
        tab.goto(f"{screens}/{path}")
        tab.get_by_role("button", name=button, exact=True).press("Control+Enter")
        tab.wait_for_load_state("networkidle")
    for path in ("claim/label?id=bridge", "source/trust?name=news.example", "review?id=bridge"):
        assert site.post(f"{screens}/{path}").status_code == 422
    assert get_claim(store, category, "bridge")["label"] == "true"
    assert get_domain(store, category, "news.example")["trust"] == "trust"


def test_edits_of_different_fields_both_stay(tab, store, category, screens):
    tab.goto(f"{screens}/claim/edit?id=bridge")
    claimeval.edit_claim(store, category, "bridge", text="The old bridge is open")
    tab.get_by_label("Speaker").fill("The mayor")
    tab.get_by_label("Speaker").press("Control+Enter")
    expect(tab.get_by_text("Said by The mayor")).to_be_visible()
    expect(tab.locator("h1")).to_have_text("The old bridge is open")


def test_an_edit_of_the_same_field_is_shown_as_a_conflict_and_can_be_saved_again(
    tab, store, category, screens
):
    tab.goto(f"{screens}/quote?id=q")
    with authored_by("grace"):
        claimeval.edit_evidence(store, category, "q", text="It is shut", title="Hers")
    tab.get_by_label("Quote").fill("It is half open")
    press(tab, "Save")
    expect(tab.get_by_role("alert")).to_contain_text("It is shut")
    expect(tab.get_by_role("alert")).to_contain_text("grace")
    assert get_evidence(store, category, "q")["text"] == "It is shut"
    press(tab, "Save")
    expect(tab.get_by_role("status")).to_have_text("The quote was corrected.")
    quote = get_evidence(store, category, "q")
    assert (quote["text"], quote["title"]) == ("It is half open", "Hers")


@pytest.mark.parametrize(("path", "button"), [("claim", "Half true"), ("claim/remove", "Remove the claim")])
def test_a_colleagues_label_is_named_and_kept(tab, store, category, screens, path, button):
    tab.goto(f"{screens}/{path}?id=bridge")
    with authored_by("grace"):
        claimeval.label_claim(store, category, "bridge", "false")
    press(tab, button)
    expect(tab.get_by_role("alert")).to_contain_text("grace")
    expect(region(tab, "Verdict").locator("h2")).to_have_text("False")


def test_a_stale_source_setting_or_threshold_is_not_saved(tab, store, category, screens):
    tab.goto(f"{screens}/source?name=news.example")
    claimeval.set_source(store, category, "news.example", "ignore")
    press(tab, "Trust")
    expect(tab.get_by_role("alert")).to_contain_text("not saved")
    assert get_domain(store, category, "news.example")["trust"] == "ignore"

    tab.goto(f"{screens}/evaluate")
    claimeval.set_threshold(store, category, 0.9)
    tab.get_by_label("Threshold").fill("0.7")
    press(tab, "Save")
    expect(tab.get_by_role("alert")).to_contain_text("0.9")
    press(tab, "Save")
    expect(tab.get_by_role("status")).to_contain_text("saved")


def test_a_colleagues_search_options_are_not_overwritten_unawares(tab, store, category, screens):
    tab.goto(f"{screens}/gather")
    remember(store, category, gather_options='{"exclude": ["rumours.example"]}')
    tab.get_by_label("Language").fill("en")
    press(tab, "Gather")
    expect(tab.get_by_role("alert")).to_contain_text("exclude is now “rumours.example”")
    assert remembered_plan(store, category) == Plan(exclude=("rumours.example",))
    press(tab, "Gather")
    expect(tab.locator("li", has_text=CLAIM["text"])).to_contain_text("Nothing found")
    assert remembered_plan(store, category) == Plan(language="en")


def test_the_history_names_the_quote_and_the_author_and_undoes(tab, store, category, screens):
    with authored_by("grace"):
        claimeval.edit_evidence(store, category, "q", stance="refutes")
    tab.goto(f"{screens}/claim/quotes/new?id=bridge")
    tab.get_by_label("Address").fill("https://blog.example/b")
    tab.get_by_label("Quote").fill("A second quote")
    press(tab, "Save")
    tab.get_by_role("link", name="All changes").click()
    added, corrected = tab.locator("main li").nth(0), tab.locator("main li").nth(1)
    expect(added).to_contain_text("A second quote")
    for words in ("news.example/a", "grace"):
        expect(corrected).to_contain_text(words)
    press(corrected, "Undo")
    expect(tab.get_by_role("status")).to_have_text("The change was undone.")
    assert get_evidence(store, category, "q")["stance"] is None
