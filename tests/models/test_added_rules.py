"""Groups, and what users' rules do on top of `default`."""

import numpy as np
import pytest

from claimeval.corpus import WEBPAGE
from claimeval.errors import SolveError
from claimeval.models.catalog import load_model
from claimeval.store.excerpts import Excerpt
from tests.models.worlds import World, random_world, with_records


@pytest.fixture
def world():
    return with_records().say("good.example", "supports", "backed").say("bad.example", "supports", "dubious")


def test_both_solvers_agree():
    world = random_world(2)
    assert world.score(solver="newton").score == pytest.approx(world.score(solver="cvxpy").score, abs=1e-3)


def test_a_rule_against_a_site_takes_its_claims_down(world):
    plain, soft = world.score(), world.score('1: !Credible("good.example") ^2')
    assert soft.credibility["good.example"] < plain.credibility["good.example"] - 0.3
    assert soft.score["backed"] < plain.score["backed"]
    hard = world.score('!Credible("good.example") .')
    assert (plain.verdict["backed"], hard.verdict["backed"]) == ("true", "insufficient")


def test_a_rule_for_a_site_gives_it_a_say():
    world = with_records().say("agency.gov", "supports", "open").say("blog.example", "refutes", "open")
    assert world.score().verdict["open"] == "conflicting"
    assert world.score('10: Suffix(D, "gov") -> Credible(D) ^2').verdict["open"] == "true"


def test_a_rule_on_passages_silences_only_those(world):
    world.say("good.example", "supports", "advert", sponsored=True)
    scored = world.score("observed Paid(Evidence) from property sponsored\nPaid(E) -> !Credible(E) .")
    assert (scored.verdict["advert"], scored.verdict["backed"]) == ("insufficient", "true")


def test_a_rated_page_stands_apart_from_its_site(world):
    world.say("good.example", "supports", "opinion")

    class WithRatedPage(Excerpt):
        def column(self, kind, name):
            values = super().column(kind, name)
            return [*values[:-1], 0.1] if (kind, name) == (WEBPAGE, "rating") else values

    scores = load_model("default").fit(world.corpus(WithRatedPage))
    assert scores.credibility[WEBPAGE][-1] == pytest.approx(0.1, abs=1e-4)
    assert scores.verdict[[-3, -1]].tolist() == ["true", "insufficient"]


@pytest.mark.parametrize(
    "rule", ['!Correct("backed") .', '10: !Correct("backed") ^2', '5: !Correct("backed")']
)
def test_a_rule_on_a_claim_overrules_its_sources(world, rule):
    scored = world.score(rule)
    assert scored.verdict["backed"] == "false"
    assert scored.probability["backed"] == pytest.approx(scored.score["backed"], abs=1e-6)
    assert scored.probability["backed"] < 0.1


def test_a_rule_may_draw_a_claim_from_credibility_or_credibility_from_a_claim(world):
    world.say("new.example", "supports", "backed").say("new.example", "supports", "echo")
    plain = world.score()
    forward = world.score("5: Credible(E) & SupportsClaim(E, C) -> Correct(C) ^2")
    assert forward.credibility == pytest.approx(plain.credibility, abs=1e-4)
    backward = world.score('5: Correct("backed") -> Credible("new.example") ^2')
    assert backward.credibility["new.example"] > plain.credibility["new.example"] + 0.05
    assert backward.score["echo"] > plain.score["echo"]


def test_a_hard_rule_against_a_label_is_named(world):
    with pytest.raises(SolveError, match="known-0"):
        world.score('!Correct("known-0") .')


def test_at_most_one_claim_of_a_group_is_true():
    world = with_records().claim("a", group="g").claim("b", group="g").claim("c", group="g")
    world.say("good.example", "supports", "a").say("fair.example", "supports", "b")
    scored = world.score()
    assert [scored.verdict[claim] for claim in "abc"] == ["true", "false", "insufficient"]
    world.say("good.example", "supports", "b").say("fair.example", "supports", "a")
    scored = world.score()
    assert sum(scored.score[claim] for claim in "abc") <= 1 + 1e-6
    assert "true" not in {scored.verdict[claim] for claim in "abc"}
    world.claims["b"]["label"] = world.claims["c"]["label"] = "true"
    assert world.score().verdict["a"] == "false"


@pytest.mark.parametrize(
    "world", [World(), World().claim("a"), World().claim("a", "true").say("x.example", "neutral", "a")]
)
def test_a_category_with_nothing_to_weigh(world):
    scores = world.score().scores
    assert set(scores.verdict) <= {"insufficient"}
    assert np.isfinite(scores.score).all()
