"""The rules of default.psl do the work, and only their meaning counts."""

import re

import numpy as np
import pytest

from claimeval.errors import RuleError
from claimeval.models.catalog import load_model
from claimeval.models.rule_files import shipped_rules
from claimeval.rules import parse
from tests.models.worlds import World, random_world

DEFAULT = shipped_rules("default").text
ADDED = [
    ('2: Credible("site-1.example") = Correct("c1") ^2', '2: Correct("c1") = Credible("site-1.example") ^2'),
    (
        '3: Correct("c2") -> Credible("site-2.example") ^2',
        '3: !Credible("site-2.example") -> !Correct("c2") ^2',
    ),
    (
        "1: Credible(E) & SupportsClaim(E, C) -> Correct(C) ^2",
        "1: !Correct(K) & SupportsClaim(P, K) -> !Credible(P) ^2",
    ),
]


def fit(text, world):
    return load_model(rules=parse(text), solver="newton").fit(world.corpus())


def respelled(text, random):
    """With other variables, the sides of some equations swapped, and the rules in another order."""
    lines = [line for line in text.splitlines() if line and not line.startswith("//")]
    rules = [line for line in lines if not line.startswith(("observed", "latent", "settle"))]
    others = [re.sub(r"(?<=[(+{ ])([A-Z])(?=[,):])", r"Renamed\1", rule) for rule in rules]
    swapped = [re.sub(r"^([\d.]+: )?(.+) = (.+?)( \^2| \.)$", r"\1\3 = \2\4", rule) for rule in others]
    chosen = [pair[random.integers(2)] for pair in zip(others, swapped, strict=True)]
    return "\n".join([line for line in lines if line not in rules] + list(random.permutation(chosen)))


@pytest.mark.parametrize("seed", range(3))
def test_rule_files_that_mean_the_same_give_the_same_scores(seed):
    world, (rule, twin) = random_world(seed), ADDED[seed]
    for key in ("c1", "c2", "c3", "c4"):
        world.claims[key] |= {"label": None, "group": "g" if key > "c2" else None}
    first = fit(f"include default\n{rule}", world)
    second = fit(f"{respelled(DEFAULT, np.random.default_rng(seed))}\n{twin}", world)
    assert np.abs(first.score - fit(DEFAULT, world).score).max() > 0.005
    assert second.score == pytest.approx(first.score, abs=1e-4)
    assert second.verdict.tolist() == first.verdict.tolist()


def test_a_rule_can_be_reweighed_or_taken_out():
    world = World()
    for site in "ab":
        world.say(f"{site}.example", "supports", "backed").say(f"{site}.example", "refutes", "denied")

    def changed(start, weight):
        (rule,) = [line for line in DEFAULT.splitlines() if line.startswith(f"1: {start}")]
        return fit(DEFAULT.replace(rule, rule.replace("1:", f"{weight}:") if weight else ""), world)

    plain, support = fit(DEFAULT, world), "SupportSum(C) = For"
    assert changed(support, 0.2).score[0] < plain.score[0] - 0.1 < changed(support, 5).score[0] - 0.15
    assert changed(support, 0.2).score[1] == pytest.approx(plain.score[1], abs=1e-6)
    assert changed(support, 0).verdict.tolist() == ["insufficient", "false"]
    assert changed("DenialSum(C) = Against", 0).verdict.tolist() == ["true", "insufficient"]
    assert changed("Correct(C) = StartingChance", 0).verdict.tolist() == ["insufficient"] * 2


def test_rules_alone_can_decide_a_claim_but_not_from_nothing():
    world = World().claim("fruit").claim("city").claim("food").claim("weak").claim("unknown")
    world.say("a.example", "supports", "fruit").say("b.example", "supports", "fruit")
    world.say("c.example", "supports", "city", strength=0.6).say(
        "c.example", "supports", "weak", strength=0.4
    )
    pairs = [("fruit", "!", "city"), ("fruit", "", "food"), ("weak", "", "unknown")]
    verdict = world.score(
        "\n".join(f'10: Correct("{a}") -> {no}Correct("{b}") ^2' for a, no, b in pairs)
    ).verdict
    assert list(verdict.values()) == ["true", "false", "true", "insufficient", "insufficient"]


def test_a_copy_of_the_earlier_file_is_refused_with_advice():
    with pytest.raises(RuleError, match="include default"):
        fit("observed Chance(Claim) from signal\n1: Correct(C) = Chance(C) ^2", World().claim("a"))
