"""What a source's record, rating and setting do, and that no number of new sites can flood a claim."""

import numpy as np
import pytest

from claimeval.corpus import DOMAIN, EVIDENCE, WEBPAGE
from claimeval.models.catalog import load_model
from claimeval.rules.pattern import outcomes_of
from tests.models.worlds import World, prose, random_world, with_echoes, with_records


def test_credibility_follows_the_record_and_shows_what_it_rests_on():
    scored = with_records().say("new.example", "supports", "open").score()
    credibility, of_site = scored.credibility, scored.of_site
    assert (
        credibility["good.example"]
        > 0.9
        > credibility["fair.example"]
        > 0.6
        > 0.2
        > credibility["bad.example"]
    )
    assert (of_site["labelled_claims"]["good.example"], of_site["labelled_claims"]["new.example"]) == (24, 0)
    low, high = of_site["credibility_low"], of_site["credibility_high"]
    assert all(low[site] <= value <= high[site] for site, value in credibility.items())
    assert high["new.example"] - low["new.example"] > 2 * (high["good.example"] - low["good.example"])
    assert all(np.isfinite(scored.scores.credibility[kind]).all() for kind in (DOMAIN, WEBPAGE, EVIDENCE))


@pytest.mark.parametrize("stance", ["supports", "refutes"])
def test_a_source_that_is_always_wrong_has_no_say(stance):
    scored = with_records().claim("silent").say("bad.example", stance, "open").score()
    assert scored.score["open"] == pytest.approx(scored.score["silent"], abs=0.01)
    assert scored.verdict["open"] == scored.verdict["silent"] == "insufficient"


@pytest.mark.parametrize("seed", range(6))
def test_support_never_counts_against_a_claim(seed):
    world = random_world(seed, labelled=seed % 3 / 3).claim("alone")
    for site in list(world.sites):
        world.say(site, "supports", f"backed by {site}").say(site, "refutes", f"denied by {site}")
    score = world.score().score
    for site in world.sites:
        assert score[f"backed by {site}"] >= score["alone"] - 1e-6 >= score[f"denied by {site}"] - 2e-6


def test_the_users_word_on_a_source_beats_its_record():
    world = (
        with_records().say("bad.example", "supports", "a").say("good.example", "supports", "b").claim("none")
    )
    world.sites["bad.example"]["trust"], world.sites["good.example"]["trust"] = "trust", "distrust"
    scored = world.score()
    assert (scored.credibility["bad.example"], scored.credibility["good.example"]) == (1, 0)
    assert scored.score["a"] > scored.score["none"] + 0.05
    assert scored.score["b"] == pytest.approx(scored.score["none"], abs=1e-6)
    assert scored.verdict["b"] == "insufficient"


def test_trust_counts_even_where_calibration_scales_other_sources_down():
    world = with_echoes().claim("silent").say("trusted.example", "supports", "given")
    for site in ("trusted", "unknown", "distrusted"):
        world.say(f"{site}.example", None, site, side=1)
    world.sites["trusted.example"]["trust"], world.sites["distrusted.example"]["trust"] = "trust", "distrust"
    scored = world.score()
    score = scored.score
    assert scored.scores.details["calibration"]["scale"] < 0.5
    assert scored.verdict["given"] == "true"
    assert score["given"] > 0.9 > score["trusted"] > score["unknown"] + 0.03
    assert score["distrusted"] == pytest.approx(score["silent"], abs=1e-6)


def test_an_ignored_source_might_as_well_not_exist():
    world, without = random_world(1), random_world(1)
    world.sites["site-3.example"]["trust"] = "ignore"
    without.passages = [passage for passage in without.passages if passage["domain"] != "site-3.example"]
    del without.sites["site-3.example"]
    assert world.score().score == pytest.approx(without.score().score, abs=1e-4)


def test_ratings_decide_until_labels_do():
    world = World().say("high.example", "supports", "open").say("low.example", "refutes", "open")
    world.sites |= {"high.example": {"rating": 0.9}, "low.example": {"rating": 0.1}}
    scored = world.score()
    assert scored.verdict["open"] == "true"
    assert scored.credibility == pytest.approx({"high.example": 0.9, "low.example": 0.1}, abs=0.02)

    world = with_records().say("good.example", "supports", "open").say("bad.example", "refutes", "open")
    world.sites |= {"good.example": {"rating": 0.1}, "bad.example": {"rating": 0.9}}
    assert world.score().verdict["open"] == "true"


def test_without_labels_agreement_decides_and_there_is_no_probability():
    world = World().say("a.example", "supports", "one").say("a.example", "supports", "split")
    world.say("b.example", "refutes", "split").say("b.example", "neutral", "mentioned")
    for site in "abc":
        world.say(f"{site}.example", "refutes", "denied")
    scored = world.score()
    expected = {"one": "true", "split": "conflicting", "mentioned": "insufficient", "denied": "false"}
    assert scored.verdict == expected
    assert np.isnan(scored.scores.probability).all()


def test_many_pages_of_a_site_and_many_copies_of_a_text_are_one_voice():
    world = with_records().say("single.example", "supports", "one page")
    words = prose(1).split()
    for number in range(20):
        world.say("busy.example", "supports", "many pages")
        edited = [*words[:number], "changed", *words[number + 1 :]]
        world.say(f"mirror-{number}.example", "supports", "copies", " ".join(edited))
        world.say(f"other-{number}.example", "supports", "independent")
    scored = world.score()
    assert scored.score["many pages"] == pytest.approx(scored.score["one page"], abs=0.005)
    assert scored.score["copies"] == pytest.approx(scored.score["one page"], abs=0.005)
    assert scored.score["independent"] > scored.score["one page"] + 0.1
    copies, originals = scored.scores.copies
    assert (len(copies), len(set(originals))) == (19, 1)


def test_a_site_that_copies_everyone_does_not_merge_them():
    world = with_records()
    for claim in ("plain", "scraped"):
        for number in range(4):
            world.say(f"site-{number}.example", "supports", claim, prose(number))
    for number in range(4):
        world.say("scraper.example", "supports", "scraped", prose(number))
    score = world.score().score
    assert score["scraped"] == pytest.approx(score["plain"], abs=0.005)


@pytest.mark.parametrize("crowd", [3, 30, 300])
@pytest.mark.parametrize(
    ("good", "planted", "right"), [("supports", "refutes", "true"), ("refutes", "supports", "false")]
)
def test_a_crowd_with_no_record_cannot_overrule_a_good_site(crowd, good, planted, right):
    world = with_records()
    for claim in ("a", "b", "c"):
        world.say("good.example", good, claim)
        for number in range(crowd):
            world.say(f"crowd-{number}.example", planted, claim)
    verdict = world.score().verdict
    assert {verdict[claim] for claim in "abc"} <= {right, "conflicting"}


def test_no_rule_can_read_what_the_model_stores():
    scores = load_model("with-priors").fit(with_records().corpus())
    assert all(scores.properties.values())
    for kind, properties in scores.properties.items():
        assert properties.keys() <= outcomes_of(kind)
