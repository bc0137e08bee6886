"""What rules mean, against answers worked out without the engine."""

import re
from dataclasses import replace

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimeval.corpus import DOMAIN, WEBPAGE
from claimeval.errors import LimitError, SolveError
from claimeval.grounding.facts import Facts
from claimeval.grounding.infer import infer
from claimeval.rules import parse
from tests.corpora import random_corpus


def run(text, corpus=None, **options):
    return infer(parse(text), corpus or random_corpus(1), **options)


def test_a_linear_hinge_picks_a_winner_and_a_squared_one_compromises():
    assert run("3: Correct(C)\n1: !Correct(C)").score == pytest.approx(1, abs=1e-6)
    assert run("3: Correct(C) ^2\n1: !Correct(C) ^2").score == pytest.approx(0.75, abs=1e-4)


def test_a_constant_names_one_node_and_an_unknown_one_grounds_nothing():
    inference = run('Correct("c3") = 0.9 .\nCorrect("nobody") = 0.1 .')
    assert inference.score.round(6).tolist() == [0.5, 0.5, 0.5, 0.9, 0.5, 0.5, 0.5, 0.5]
    assert inference.groundings == [1, 0]


@pytest.mark.parametrize(("spelling", "row"), [("infowars", 0), ("https://WWW.News.example/a", 1)])
def test_a_constant_names_a_source_as_an_import_would(spelling, row):
    corpus = random_corpus(1, name=["Infowars", "news.example", "d2", "d3"])
    assert run(f'Credible("{spelling}") = 0.9 * Domain(D) .', corpus).credibility[DOMAIN][
        row
    ] == pytest.approx(0.9)


@pytest.mark.parametrize(("comparison", "pairs"), [("!=", 56), ("%", 28), ("==", 8)])
def test_comparisons_choose_pairs(comparison, pairs):
    rule = f"1: Claim(A) & Claim(B) & (A {comparison} B) & Correct(A) -> !Correct(B) ^2"
    assert run(rule).groundings == [pairs]


def test_a_mean_divides_by_its_cardinality():
    ratings = np.linspace(0, 1, 10)
    corpus = replace(random_corpus(1, quality=ratings.tolist()), page_domain=np.arange(10) % 3)
    text = """observed Quality(Webpage) from property quality
        1: Quality(+W) / |W| = Credible(D) ^2 {W: HasWebpage(D, W)}"""
    means = np.bincount(corpus.page_domain, ratings) / np.bincount(corpus.page_domain)
    # The fourth domain has no page, and a mean over nothing says nothing.
    assert run(text, corpus).credibility[DOMAIN] == pytest.approx([*means, np.nan], abs=1e-5, nan_ok=True)


def test_filters_take_or_and_not_and_count_each_element_once():
    corpus = replace(random_corpus(1), label=np.array([1, 1, 0, 0.5, np.nan, np.nan, np.nan, np.nan]))
    text = "Correct(+C) = 0.1 * @Max[1, |C|] . {C: (PosClaim(C) | Claim(C)) & !NegClaim(C)}"
    score = run(text, corpus).score
    assert score[2] == 0.5
    assert score.sum() - 0.5 == pytest.approx(0.7, abs=1e-6)


def test_a_settled_predicate_is_not_moved_by_later_rules():
    text = (
        '1: Credible(D) = 0.8 * Domain(D) ^2\nNegClaim(C) -> !Correct(C) .\n1: Correct(C) = Credible("d0") ^2'
    )
    assert run(text).credibility[DOMAIN][0] < 0.7
    settled = run("settle Credible\n" + text)
    assert settled.credibility[DOMAIN][0] == pytest.approx(0.8, abs=1e-6)
    assert settled.score.max() == pytest.approx(0.8, abs=1e-6)


def test_held_sources_stay_put_and_ignored_ones_count_as_never_imported():
    corpus = random_corpus(2, soft=False)
    held = run("include paper", replace(corpus, trust=np.array([1, 0, np.nan, np.nan])))
    assert held.credibility[DOMAIN][:2].tolist() == [1, 0]
    ignored = run("include paper", replace(corpus, ignored=np.arange(4) == 0))
    hidden = run("include paper", replace(corpus, hidden=corpus.evidence_domain == 0))
    assert ignored.score == pytest.approx(hidden.score, abs=1e-5)
    assert ignored.score != pytest.approx(run("include paper", corpus).score, abs=1e-3)
    assert np.isnan(ignored.credibility[WEBPAGE][corpus.page_domain == 0]).all()


@pytest.mark.parametrize("solver", ["cvxpy", "newton"])
def test_a_loss_over_trust_with_observed_coefficients(solver):
    text = """
        observed Says(Domain, Claim) from signal in [-1, 1]
        observed Record(Domain) from signal
        inferred Trust(Domain)
        inferred Base() in [-1, 1]
        1: Base() + Says(+D, C) * Trust(+D) >= 1 ^2 {C: PosClaim(C)}
        1: Base() + Says(+D, C) * Trust(+D) <= 0 ^2 {C: NegClaim(C)}
        10: Trust(D) = Record(D) ^2
        3: Base() = 0.4 ^2
    """
    random, corpus = np.random.default_rng(0), random_corpus(3, claims=30, domains=6, labelled=0.8)
    says, record = random.choice([-1.0, 0, 0, 0.5, 1], (6, 30)), random.random(6)
    signals = {"Says": Facts(np.nonzero(says), says[says != 0]), "Record": Facts((np.arange(6),), record)}
    inference = run(text, corpus, signals=signals, solver=solver)

    trust, base = cp.Variable(6, bounds=[0, 1]), cp.Variable()
    sums = base + says.T @ trust
    loss = cp.sum_squares(cp.pos(1 - sums[corpus.label == 1])) + cp.sum_squares(
        cp.pos(sums[corpus.label == 0])
    )
    loss += 10 * cp.sum_squares(trust - record) + 3 * cp.square(base - 0.4)
    assert inference.objective == pytest.approx(cp.Problem(cp.Minimize(loss)).solve(cp.CLARABEL), rel=1e-6)
    assert inference.by_row("Trust", DOMAIN) == pytest.approx(trust.value, abs=1e-4)


def test_a_rule_past_the_budget_is_refused_with_an_estimate():
    with pytest.raises(LimitError, match=r"line 1.*\n.*about 100,000,000 rows"):
        run("1: Claim(A) & Claim(B) & Correct(A) -> Correct(B) ^2", random_corpus(0, claims=10_000))


@pytest.mark.parametrize("solver", ["cvxpy", "newton"])
def test_only_the_hard_rules_that_conflict_are_named(solver):
    corpus = replace(random_corpus(1, claims=3, group=["g", "g", None]), label=np.array([1.0, 1.0, 0.0]))
    with pytest.raises(SolveError) as raised:
        run("include paper\nCorrect(+C) <= 1 . {C: InGroup(C, G)}", corpus, solver=solver)
    message = str(raised.value)
    assert "InGroup" in message
    assert "PosClaim" in message
    assert "NegClaim" not in message
    assert "Correct('c0')" in message or "Correct('c1')" in message


CLAUSES = [
    "Credible(E) & SupportsClaim(E, C) & ContainsEvidence(W, E) & Credible(W) -> Correct(C)",
    "InGroup(C, G) & InGroup(B, G) & (B != C) & Correct(B) -> !Correct(C)",
    "InGroup(C, G) & Correct(C) -> Likely(G)",
    "Likely(G) & InGroup(C, G) & !NegClaim(C) -> Correct(C)",
]
EQUATIONS = [
    "Correct(C) = 0.2 + SupportsClaim(+E, C) * Credible(E) + 0.5 * DoesNotSupportClaim(+B, C)",
    "Credible(W) = HasWebpage(D, W) * Credible(D)",
    "Credible(D) = 0.7 * Domain(D)",
    "Popular(G) = Likely(G)",
    "Popular(G) = 0.1",
]


@given(st.randoms(use_true_random=True), st.sampled_from(["cvxpy", "newton"]))
@settings(max_examples=20)
def test_rule_files_that_mean_the_same_give_the_same_scores(chance, solver):
    def shuffled(text, separator):
        parts = text.split(separator)
        return separator.join(chance.sample(parts, len(parts)))

    def renamed(rule):
        names = dict(zip("BCDEGW", chance.sample("ABCDEGWXYZ", 6), strict=True))
        return re.sub(r"\b[A-Z]\b", lambda found: names[found[0]], rule)

    def scores(rules):
        text = "inferred Likely(Group) latent Popular(Group)\n" + "\n".join(f"1: {rule} ^2" for rule in rules)
        return run(text, corpus, solver=solver).score

    corpus = random_corpus(chance.randrange(100), group=["a", "a", "b", "b", "b", None, "c", "a"])
    rules = [f"{shuffled(body, ' & ')} -> {head}" for body, head in (rule.split(" -> ") for rule in CLAUSES)]
    rules += [
        " = ".join(shuffled(side, " + ") for side in shuffled(r, " = ").split(" = ")) for r in EQUATIONS
    ]
    chance.shuffle(rules)
    assert scores(map(renamed, rules)) == pytest.approx(scores(CLAUSES + EQUATIONS), abs=1e-4)
