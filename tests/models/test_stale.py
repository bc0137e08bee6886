"""Any model's run can be explained and weighed by, however the data has changed since."""

import json

import pytest

import claimeval
from claimeval.rules import parse
from tests.models.test_explain import story

PRIOR = "0.1: Correct(C) = 0.5 ^2\n"
NO_CREDIBILITY = PRIOR + "1: SupportsClaim(E, C) -> Correct(C) ^2"
PASSAGES_ALONE = (
    PRIOR + "1: Credible(E) & SupportsClaim(E, C) -> Correct(C) ^2\n1: Evidence(E) -> Credible(E) ^2"
)
CHOICES = {
    **{name: {"model": name} for name in ("default", "paper", "vote", "investment:pages")},
    **{name: {"rules": name} for name in ("one-per-group", "same-owner", "old-evidence")},
    "no credibility": {"rules": parse(NO_CREDIBILITY)},
    "passages alone": {"rules": parse(PASSAGES_ALONE)},
    "linear": {"rules": parse("include paper\n1: !Correct(C)")},
    "added to default": {"rules": parse('include default\n9: !Correct("open") ^2')},
}


def change_everything(store, category):
    claimeval.label_claim(store, category, "tie", "half-true")
    claimeval.label_claim(store, category, "known-0", None)
    for site, trust in {"good": "ignore", "bad": "trust", "fair": "distrust", "x": None}.items():
        claimeval.set_source(store, category, f"{site}.example", trust)
    claims = [{"id": "new", "text": "A late rival", "group": "g"}]
    late = [
        {"claim_id": claim, "url": f"{site}.example/late", "stance": "refutes"}
        for claim in ("new", "empty", "open")
        for site in ("late", "bad")
    ]
    claimeval.import_rows(store, category, claims, late)
    claimeval.drop_claim(store, category, "b")


@pytest.mark.parametrize("choice", CHOICES.values(), ids=CHOICES)
def test_a_stale_run_is_still_explained(store, category, choice):
    story().import_into(store, category)
    claimeval.set_source(store, category, "x.example", "ignore")
    claimeval.evaluate(store, category, **choice)
    fresh = claimeval.explain(store, category, "open")
    assert [fresh["sides"][stance]["sources"] for stance in ("supports", "refutes")] == [1, 4]
    assert not any(
        "last evaluation" in (s["note"] or "") for s in fresh["sources"] if s["stance"] == "supports"
    )

    change_everything(store, category)
    said = {
        key: claimeval.explain(store, category, key)
        for key in ("open", "tie", "known-0", "a", "new", "empty")
    }
    evidence = [{"url": f"{site}.example", "stance": "supports"} for site in ("good", "bad", "late", "x")]
    weighed = claimeval.weigh(store, category, [{"text": "So", "evidence": evidence}])
    json.dumps([said, weighed], allow_nan=False)
    assert all(explanation["stale"] for explanation in said.values())
    assert (said["open"]["verdict"], said["open"]["score"]) == (fresh["verdict"], fresh["score"])
    assert (said["tie"]["verdict"], said["new"]["verdict"]) == ("half-true", None)
