"""The two solvers against each other, the paper's loss written by hand, and Java PSL."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from claimeval.corpus import CLAIM
from claimeval.errors import InputError
from claimeval.grounding.infer import infer
from claimeval.models.catalog import RULE_MODELS, load_model
from claimeval.rules import parse
from claimeval.solvers.problem import Entries, InfeasibleError, Problem, Terms
from claimeval.solvers.solver import solve
from tests.corpora import random_corpus
from tests.solvers.optimum import KINDS, PaperLoss
from tests.solvers.psl import INFERRED, PAPER, jar, run_psl

seeds = st.integers(0, 10_000)


def random_problem(seed, anchored=True, hard=0):
    random = np.random.default_rng(seed)
    count = int(random.integers(2, 40))

    def terms(size, weight):
        entries = tuple(
            Entries(random.integers(count, size=size), random.choice([-2, -1, -1, 0.5, 1, 1], size))
            for _ in range(random.integers(1, 4))
        )
        equality = weight is not None and random.random() < 0.5
        return Terms("rule", random.uniform(-1, 0.7, size), entries, weight, weight is not None, equality)

    rules = [
        terms(random.integers(1, count), 10 ** random.uniform(-1, 1)) for _ in range(random.integers(1, 4))
    ]
    rules += [terms(2, None) for _ in range(hard)]
    if anchored:
        rules.append(
            Terms("prior", -random.random(count), (Entries(np.arange(count), 1.0),), 0.01, True, True)
        )
    return Problem(np.zeros(count), np.ones(count), rules)


def loss(problem, values):
    return sum(terms.weight * terms.penalty(values) for terms in problem.terms if terms.weight)


@given(seeds, st.integers(0, 2))
def test_both_solvers_find_the_one_optimum_or_both_find_none(seed, hard):
    problem = random_problem(seed, hard=hard)
    try:
        reference = solve(problem, "cvxpy")
    except InfeasibleError:
        with pytest.raises(InfeasibleError):
            solve(problem, "newton")
        return
    start = np.random.default_rng(seed).random(len(problem.lower))
    fast = solve(problem, "newton", start)
    np.testing.assert_allclose(fast.values, reference.values, atol=1e-4)
    assert fast.objective == pytest.approx(loss(problem, fast.values))
    assert all(terms.penalty(fast.values) < 1e-6 for terms in problem.terms if terms.weight is None)


def chained_problem(seed):
    """Layers of variables, each tied to the one above, and hinges and sums across the lower layers."""
    random = np.random.default_rng(seed)
    layers = np.split(np.arange(60), [4, 20])

    def numbers(size):
        return random.choice([-2.0, -1, 0.5, 1], size if random.random() < 0.5 else None)

    def terms(columns, equality, owners=None):
        entries = tuple(Entries(column, numbers(len(column)), owners) for column in columns)
        offset = np.broadcast_to(numbers(len(columns[0])) / 5, len(columns[0]))
        return Terms("rule", offset, entries, 10 ** random.uniform(-1, 1), True, equality)

    rules = [terms([layers[0]], True)]
    rules += [terms([low, random.choice(high, len(low))], True) for high, low in pairwise(layers)]
    for chosen in np.split(random.permutation(np.arange(4, 60)), [20, 40, 46])[:3]:
        others = random.choice(layers[random.integers(3)], (random.integers(3), len(chosen)))
        owners = random.integers(2, size=len(chosen)) if len(chosen) == 6 else None
        rules.append(terms([chosen, *others], random.random() < 0.3, owners))
    reach = random.choice([1.0, 50.0])
    return Problem(np.full(60, -reach), np.full(60, reach), rules)


@given(seeds)
def test_taking_out_variables_in_series_leaves_the_optimum_as_it_is(seed):
    problem = chained_problem(seed)
    np.testing.assert_allclose(solve(problem, "newton").values, solve(problem, "cvxpy").values, atol=1e-4)


@given(seeds)
def test_where_optima_tie_the_answer_depends_on_neither_solver_nor_start(seed):
    problem = random_problem(seed, anchored=False)
    start = np.random.default_rng(seed).random(len(problem.lower))
    reference, fast = solve(problem, "cvxpy"), solve(problem, "newton", start)
    assert fast.objective == pytest.approx(reference.objective, abs=1e-6)
    np.testing.assert_allclose(fast.values, reference.values, atol=1e-3)


@given(seeds, st.booleans(), st.sampled_from(["cvxpy", "newton"]))
def test_the_papers_rules_reach_the_optimum_of_its_loss(seed, soft, solver):
    corpus = random_corpus(seed, soft=soft)
    inference, by_hand = infer(parse("include paper"), corpus, solver=solver), PaperLoss(corpus)
    found = {CLAIM: inference.score, **inference.credibility}
    optimum = by_hand.optimum(np.full(by_hand.size, 0.5))
    np.testing.assert_allclose(np.concatenate([found[kind] for kind in KINDS]), optimum, atol=1e-4)
    assert inference.objective == pytest.approx(by_hand(optimum), abs=1e-7)


def test_the_solver_is_chosen_by_size_and_by_kind_of_hinge():
    paper, linear = parse("include paper"), parse("include paper\n1: !Correct(C)")
    large = random_corpus(0, passages=600)
    assert infer(paper, random_corpus(0)).solver == "cvxpy"
    assert infer(paper, large).solver == "newton"
    assert infer(linear, large).solver == "cvxpy"
    with pytest.raises(InputError, match="only squared"):
        infer(linear, large, solver="newton")


@pytest.mark.parametrize("model", RULE_MODELS)
def test_every_rule_model_takes_cvxpy_for_a_small_category_and_says_so(model):
    for passages, solver in ((30, "cvxpy"), (600, "newton")):
        corpus = random_corpus(0, passages=passages)
        assert load_model(model, solver="auto").fit(corpus).details["solver"] == solver


PRIORS = [f"0.3: {name}(X) = 0.4 ^2" for name in INFERRED.values()]
MODELS = {
    "paper": PAPER[:-2],
    "linear and hard": [
        "2: Passage(E) & SupportsClaim(E, C) -> Correct(C)",
        "1: Passage(E) & DoesNotSupportClaim(E, C) -> !Correct(C)",
        "ContainsEvidence(W, E) & Passage(E) -> Page(W) .",
        "0.5: HasWebpage(D, A) & HasWebpage(D, B) & (A != B) & Page(A) -> Page(B) | Site(D) ^2",
        "1: Passage(E) >= 0.9",
    ],
    "sums": [
        "2: Page(+W) / @Max[1, |W|] = Site(D) ^2 {W: HasWebpage(D, W)}",
        "1: Passage(+E) <= 0.5 Page(W) ^2 {E: ContainsEvidence(W, E)}",
        "Site(+D) >= 2.5 .",
        "1: Passage(E) + SupportsClaim(E, C) <= 2 * Correct(C) ^2",
    ],
}


@pytest.mark.skipif(not jar(), reason="PSL is not installed: make .venv/psl-installed")
@pytest.mark.parametrize("name", MODELS)
def test_psl_finds_the_same_optimum(name, tmp_path):
    rules = MODELS[name] + PRIORS
    corpus = replace(random_corpus(4, pages=8, passages=40), label=np.array([1, 0, *[np.nan] * 6]))
    exact = {
        "admmreasoner.epsilonabs": 1e-8,
        "admmreasoner.epsilonrel": 1e-7,
        "reasoner.objectivebreak": False,
    }
    psl = run_psl(corpus, tmp_path, rules, **exact)
    layers = [f"inferred {layer}({kind})" for kind, layer in INFERRED.items() if kind != CLAIM]
    labels = ["PosClaim(C) -> Correct(C) .", "NegClaim(C) -> !Correct(C) ."]
    ours = infer(parse("\n".join(layers + labels + rules)), corpus)
    for kind, layer in INFERRED.items():
        np.testing.assert_allclose(ours.by_row(layer, kind), psl.values[kind], atol=1e-3)
    # PSL drops the two priors on labelled claims, which it cannot change.
    assert ours.objective - 0.3 * (0.6**2 + 0.4**2) == pytest.approx(psl.objective, rel=1e-3)


@given(
    seeds,
    st.sampled_from(["", "Correct(+C) <= 5 .", "2: PosClaim(C) & SupportsClaim(E, C) -> Credible(E) ^2"]),
)
def test_hiding_labels_from_a_solved_problem_equals_never_giving_them(seed, extra):
    corpus = random_corpus(seed, soft=False, passages=60)
    program, fewer = parse(f"include paper\n{extra}"), corpus.without_labels(np.arange(8) % 2 == 0)
    assume((corpus.label == 1).sum() <= 5)
    quick = infer(program, corpus, solver="newton").score_with_fewer_labels(fewer)
    np.testing.assert_allclose(quick, infer(program, fewer, solver="cvxpy").score, atol=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_newton_ends_where_the_loss_is_too_large_to_show_its_last_steps(seed):
    problem = random_problem(seed)
    burden = Terms("unmet", np.full(5_000, 300.0), (Entries(np.zeros(5_000, dtype=int), 1e-7),), 1.0, True)
    heavy = replace(problem, terms=[*problem.terms, burden])
    pull = Terms("its slope", np.array([1.0]), (Entries(np.array([0]), 1.0),), 2 * 5_000 * 300 * 1e-7)
    expected = solve(replace(problem, terms=[*problem.terms, pull]), "cvxpy").values
    np.testing.assert_allclose(solve(heavy, "newton").values, expected, atol=1e-4)
