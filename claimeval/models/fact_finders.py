"""The six fact-finders of the paper's Table 1. Each returns its sources' trust and its facts' belief.

Sums, Average-Log and the two Investments are those of Pasternack and Roth (2010), with the weighted
assertions of their 2011 paper. TruthFinder is that of Yin, Han and Yu (2007). The constants are theirs.
In the formulas T is trust, B is belief and ω is the weight of an assertion.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from claimeval.corpus import Floats
from claimeval.models.assertions import Assertions, ratio

ROUNDS = 20
INVESTMENT_GROWTH, POOLED_GROWTH = 1.2, 1.4
FIRST_TRUST, DAMPENING, INFLUENCE = 0.9, 0.3, 0.5
_LEAST_DOUBT = 1e-12
"""Keeps the TruthFinder score of a wholly trusted source finite."""
_LEAST_TRUST = 1e-200
"""The Investments shrink small trust so fast that dividing by it would overflow."""

Finding = tuple[Floats, Floats]


def vote(graph: Assertions) -> Finding:
    """Each source that is not distrusted has one vote. Its trust, which has no effect, is its agreement."""
    votes = graph.by_fact(graph.hold_trust(np.ones(len(graph.held_trust))))
    return graph.hold_trust(ratio(graph.by_source(graph.share(votes)), graph.volume)), votes


def sums(graph: Assertions, rounds: int = ROUNDS) -> Finding:
    """T = Σ ω B, and B = Σ ω T."""
    return _hubs_and_authorities(graph, rounds, np.ones(len(graph.held_trust)))


def average_log(graph: Assertions, rounds: int = ROUNDS) -> Finding:
    """T = log(number of facts) × the mean of B, so a source of one fact has no trust. B = Σ ω T."""
    return _hubs_and_authorities(graph, rounds, ratio(np.log(graph.counts.clip(min=1)), graph.volume))


def investment(graph: Assertions, rounds: int = ROUNDS) -> Finding:
    """Sources spread their trust over their facts, and B = invested^1.2 is paid back in proportion."""
    votes = graph.by_fact(np.ones(len(graph.held_trust)))
    return _invest(graph, rounds, graph.share(votes), lambda invested: invested**INVESTMENT_GROWTH)


def pooled_investment(graph: Assertions, rounds: int = ROUNDS) -> Finding:
    """As `investment`, with B = invested × the fact's share of invested^1.4 among its rivals."""
    asserted = graph.by_fact(np.ones(len(graph.held_trust))) > 0
    uniform = graph.share(asserted.astype(float))
    return _invest(graph, rounds, uniform, lambda invested: invested * graph.share(invested**POOLED_GROWTH))


def truthfinder(graph: Assertions, rounds: int = ROUNDS) -> Finding:
    """T is the mean of `confidence`. B is σ = Σ ω (−log(1 − T)), which ranks rivals as confidence does.

    Confidence itself rounds to 1 on both sides of a claim that has many sources.
    """
    trust = graph.hold_trust(np.full(len(graph.held_trust), FIRST_TRUST))
    for _ in range(rounds):
        sigma = graph.by_fact(-np.log((1 - trust).clip(min=_LEAST_DOUBT)))
        believed = graph.hold_belief(confidence(graph, sigma))
        trust = graph.hold_trust(ratio(graph.by_source(believed), graph.volume).clip(max=1))
    return trust, sigma


def confidence(graph: Assertions, sigma: Floats) -> Floats:
    """TruthFinder's confidence in each fact, where a fact implies each of its rivals by −1."""
    against = graph.with_rivals(sigma) - sigma
    return np.asarray(expit(DAMPENING * (sigma - INFLUENCE * against)))


def _hubs_and_authorities(graph: Assertions, rounds: int, factor: Floats) -> Finding:
    belief = np.full(len(graph.held_belief), 0.5)
    for _ in range(rounds):
        trust = graph.hold_trust(_scaled(factor * graph.by_source(graph.hold_belief(belief))))
        belief = _scaled(graph.by_fact(trust))
    return trust, belief


def _invest(graph: Assertions, rounds: int, belief: Floats, grow: Callable[[Floats], Floats]) -> Finding:
    volume = graph.volume
    stake = ratio(graph.hold_trust(np.ones(len(volume))), volume)
    invested = graph.by_fact(stake)
    for _ in range(rounds):
        returns = stake * graph.by_source(ratio(graph.hold_belief(belief), invested))
        trust = graph.hold_trust(_scaled(returns).clip(min=_LEAST_TRUST))
        stake = ratio(trust, volume)
        invested = graph.by_fact(stake)
        belief = _scaled(grow(invested))
    return trust, belief


def _scaled(values: Floats) -> Floats:
    """Divided by the greatest, as each round needs to stay finite."""
    return values / (values.max(initial=0) or 1)
