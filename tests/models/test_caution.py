"""The default model is no surer than its records, and counts repeated sources and claims once."""

import numpy as np
import pytest

from claimeval.corpus import CLAIM
from claimeval.models.catalog import load_model
from claimeval.models.default.repeats import Repeats
from claimeval.pipeline.weigh import weigh_unstored
from tests.models.worlds import World, prose, random_world, with_records


def say_rightly(world, site, numbers):
    for number in numbers:
        world.say(site, "refutes" if number % 2 else "supports", f"known-{number}")


@pytest.mark.parametrize("labels", [10, 200])
def test_a_new_source_does_not_inherit_the_records_of_others(labels):
    world = (
        with_records(labels).say("new.example", "supports", "new").say("good.example", "supports", "proven")
    )
    for site in range(5):
        say_rightly(world, f"right-{site}.example", range(labels))
    scored = world.score()
    assert 0.6 < scored.probability["new"] <= 0.8 < scored.probability["proven"]
    assert scored.verdict["proven"] == "true"


@pytest.mark.parametrize("trust", [None, "trust"])
def test_short_records_do_not_overrule_a_long_one(trust):
    world = with_records(12).say("good.example", "refutes", "open")
    world.sites["good.example"]["trust"] = trust
    for site in range(5):
        say_rightly(world, f"blog-{site}.example", range(4))
        world.say(f"blog-{site}.example", "supports", "open")
    scored = world.score()
    assert scored.verdict["open"] == "conflicting"
    assert scored.probability["open"] < 0.97


def test_agreeing_on_unlabelled_claims_does_not_wash_a_bad_record():
    world = with_records(10).say("bad.example", "supports", "open")
    for number in range(300):
        for site in ("bad", "friend", "other"):
            world.say(f"{site}.example", "supports", f"easy-{number}")
        world.say(f"doubter-{number % 9}.example", "refutes", f"easy-{number}")
    assert world.score().verdict["open"] == "insufficient"


def test_one_label_does_not_displace_a_share_of_true_claims_that_recurring_sources_show():
    random, world = np.random.default_rng(0), World()
    for number in range(400):
        for site in range(5):
            backs = (random.random() < 0.8) == (number % 8 == 0)
            world.say(f"site-{site}.example", "supports" if backs else "refutes", f"c{number}")
    before = world.score().scores.details["calibration"]["base"]
    world.claims["c0"]["label"] = "true"
    assert world.score().scores.details["calibration"]["base"] == pytest.approx(before, abs=0.05)


def test_ten_labels_never_give_99_per_cent():
    world = with_records(10)
    for site in range(30):
        say_rightly(world, f"right-{site}.example", range(10))
        world.say(f"right-{site}.example", "supports", "open")
    assert 0.9 < world.score().probability["open"] < 0.99


def test_one_claim_under_many_ids_is_one_claim_of_record():
    world = with_records()
    for number in range(12):
        world.claim(f"same-{number}", "true", text="The sky is blue" + "." * (number % 2))
        world.say("spam.example", "supports", f"same-{number}")
    of_site = world.score().of_site
    assert (of_site["labelled_claims"]["spam.example"], of_site["standing"]["spam.example"]) == (
        1,
        "unproven",
    )


def test_sources_that_paste_one_text_are_one_origin_when_they_reword():
    world = World().say("lab.example", "refutes", "lie").say("gazette.example", "refutes", "lie")
    for number in range(8):
        world.claim(f"c{number}", "false" if number % 3 else "true")
    for site in range(10):
        for number in range(8):
            world.say(
                f"ring-{site}.example", "refutes" if number % 3 else "supports", f"c{number}", prose(number)
            )
        world.say(f"ring-{site}.example", "supports", "lie")
    scored = world.score()
    assert scored.verdict["lie"] != "true"
    assert sum(map(bool, scored.of_site["follows"].values())) == 9


def test_shared_errors_show_who_follows_whom_and_shared_truths_do_not():
    random, world = np.random.default_rng(0), World()
    for number in range(200):
        true = number % 2 == 0
        world.claim(f"c{number}", "true" if true else "false")
        leader = random.random() < 0.75
        right = {"leader": leader, "follower": leader and random.random() < 0.95, "ace": True, "star": True}
        right |= {f"plain-{site}": random.random() < 0.75 for site in range(4)}
        for site, is_right in right.items():
            world.say(f"{site}.example", "supports" if is_right == true else "refutes", f"c{number}")
    follows = world.score().of_site["follows"]
    assert {site: leaders for site, leaders in follows.items() if leaders} == {
        "follower.example": ["leader.example"]
    }


def test_one_quote_in_several_frames_is_one_vote_but_quoting_the_claim_to_deny_it_is_not():
    quote = prose(1, 12)

    def shares(stance, text):
        framed = [f"{prose(10 + site, 12)} {quote} {prose(20 + site, 6)}" for site in range(3)]
        evidence = [
            {"source": f"s{site}", "stance": stance, "text": words} for site, words in enumerate(framed)
        ]
        (said,) = weigh_unstored([{"text": text, "evidence": evidence}])
        return sum(source["share"] for source in said["sources"])

    assert shares("supports", "So") == shares("refutes", "So") == 1
    assert shares("refutes", quote) == pytest.approx(1 + 1 / 2 + 1 / 3)


def test_only_with_priors_asks_who_spoke():
    world = with_records()
    for number in range(40):
        world.claim(f"fib-{number}", "false", speaker="Fibber").claim(
            f"fact-{number}", "true", speaker="Sage"
        )
    for speaker in ("Fibber", "Sage"):
        world.claim(speaker, speaker=speaker).say("fair.example", "supports", speaker)
    impartial, partial = (
        load_model(name).fit(world.corpus()).score[-2:] for name in ("default", "with-priors")
    )
    assert impartial[0] == pytest.approx(impartial[1], abs=1e-6)
    assert partial[0] < partial[1] - 0.3


def test_repeats_and_negations_get_consistent_verdicts():
    world = with_records().claim("a", "false", text="The bridge is closed")
    texts = {"b": "the bridge is closed.", "n": "The bridge isn’t closed", "p": "Tea causes gout"}
    texts |= {"np": "Tea does not cause gout", "x": "Owls nest here", "nx": "Owls do not nest here"}
    for key, text in texts.items():
        world.claim(key, text=text)
    for key in ("b", "p", "np", "x"):
        world.say("good.example", "supports", key)
    scored = world.score()
    assert [scored.verdict[key] for key in texts] == [
        "false",
        "true",
        "conflicting",
        "conflicting",
        "true",
        "false",
    ]
    assert scored.scores.properties[CLAIM]["model_negates"][-1] == ["x"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"text": "Some birds fly"}, {"text": "Some birds do not fly"}),
        ({"text": "Ann said it is safe"}, {"text": "Ann said it is not safe"}),
        ({"text": "It fell to -5"}, {"text": "It fell to 5"}),
        ({"text": "The road is shut", "date": "2019"}, {"text": "The road is shut", "date": "2024"}),
        ({"text": "I won", "speaker": "Ann"}, {"text": "I won", "speaker": "Bo"}),
    ],
)
def test_claims_that_only_look_alike_stay_apart(first, second):
    assert Repeats.find(World().claim("a", **first).claim("b", **second).corpus()).is_first.all()


@pytest.mark.parametrize(
    ("sides", "confidence", "verdict"),
    [
        ((1, 0), 0.5, "true"),
        ((0, 1), 0.5, "false"),
        ((1, 0), 0.4, "insufficient"),
        ((2, 1), 0.8, "conflicting"),
        ((3, 1), 0.8, "true"),
    ],
)
def test_without_labels_the_balance_of_confidence_decides(sides, confidence, verdict):
    stances = ["supports"] * sides[0] + ["refutes"] * sides[1]
    evidence = [
        {"source": f"s{n}", "stance": stance, "confidence": confidence} for n, stance in enumerate(stances)
    ]
    assert weigh_unstored([{"text": "So", "evidence": evidence}])[0]["verdict"] == verdict
    world = random_world(4, claims=150, sites=400, labelled=0)
    for site, stance in enumerate(stances):
        world.say(f"new-{site}.example", stance, "open", confidence=confidence)
    assert world.score().verdict["open"] == verdict
