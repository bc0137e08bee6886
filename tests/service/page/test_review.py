"""Review: labelling beside the evidence, by pointer and by key, in a list that stays still."""

import pytest
from playwright.sync_api import expect

import claimeval
from tests.service.page.conftest import follow, load_example, press, region


def labels(store, category):
    return {change["key"]: change["new"] for change in claimeval.history(store, category)}


def test_claims_are_labelled_in_place_beside_their_evidence(tab, store, category):
    load_example(store, category)
    first, second, third, fourth = claimeval.next_to_label(store, category)[:4]
    tab.goto(f"/categories/{category}/review")
    items = region(tab, "Label next").locator(".review")
    listed = items.locator(".claim-text").all_inner_texts()
    for place, claim in enumerate((first, second)):
        sources = claimeval.explain(store, category, claim["id"])["sources"]
        for source in [one for one in sources if one["stance"] != "neutral"][:1]:
            expect(items.nth(place)).to_contain_text(source["passages"][0]["text"][:40])

    items.first.get_by_role("button", name="True", exact=True).click()
    expect(items.first.get_by_role("status")).to_contain_text("Labelled true")
    expect(items.first).to_be_focused()
    # The second half of a double click, had the list moved under the pointer.
    items.last.get_by_role("button", name="True", exact=True).dispatch_event("click", {"detail": 2})
    assert items.last.locator("form[aria-busy]").count() == 0
    assert labels(store, category) == {first["id"]: "true"}

    tab.keyboard.type("jfh")
    expect(items.get_by_role("status")).to_have_count(3)
    expect(items.nth(3)).to_be_focused()
    claimeval.label_claim(store, category, fourth["id"], "false")
    tab.keyboard.press("t")
    expect(items.nth(3).get_by_role("alert")).to_contain_text("not saved")
    expect(items.nth(3)).to_be_focused()
    given = {first["id"]: "true", second["id"]: "false", third["id"]: "half-true", fourth["id"]: "false"}
    assert labels(store, category) == given
    assert items.locator(".claim-text").all_inner_texts() == listed


@pytest.fixture
def disputed(store, category):
    """Twelve labels that three sources with good records contradict."""
    claims = [{"id": f"{n:03}", "text": f"Claim {n}", "label": n % 2 == 0} for n in range(160)]
    evidence = [
        {"claim_id": f"{n:03}", "url": site, "stance": ("supports", "refutes")[(n + (n < 12)) % 2]}
        for n in range(160)
        for site in ("a.example", "b.example", "c.example")
    ]
    claimeval.import_rows(store, category, claims=claims, evidence=evidence)
    claimeval.evaluate(store, category)
    found = claimeval.disputed_labels(store, category)
    assert len(found) == 12
    return [claim["text"] for claim in found]


def test_a_confirmed_label_leaves_the_list_and_the_next_page_skips_none(tab, store, category, disputed):
    tab.goto(f"/categories/{category}/review")
    section = region(tab, "Disputed labels")
    expect(section.locator(".claim-text")).to_have_text(disputed[:10])
    press(section, "The label is right")
    expect(section.get_by_role("status")).to_contain_text("Confirmed")
    follow(tab, "Next")
    expect(section.locator(".claim-text")).to_have_text(disputed[10:])
    follow(tab, "First")
    expect(section.locator(".claim-text")).to_have_text(disputed[1:11])
