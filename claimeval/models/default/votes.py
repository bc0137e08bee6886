"""Each source's one vote on a claim, and the share of that vote which is its own."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from claimeval.corpus import CLAIM, EVIDENCE, Corpus, Floats, Ints, Mask
from claimeval.grounding.joins import distinct_rows, matching_rows
from claimeval.models.default.groups import Groups
from claimeval.models.default.repeats import Repeats
from claimeval.reading.copies import copy_families


@dataclass(frozen=True)
class Votes:
    """One row for each claim and source."""

    claim: Ints
    domain: Ints
    amount: Floats
    """Positive for the claim, negative against it, 0 if the source is evenly split."""
    family: Ints
    """Shared by the votes on one claim that come from one text."""
    passage: Ints
    """The passage that it is known by, which may be on a repeat or a negation of the claim."""

    def take(self, rows: Ints | Mask) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))

    @property
    def answer(self) -> Ints:
        """A number for each claim and side."""
        return 3 * self.claim + np.sign(self.amount).astype(np.int64) + 1


@dataclass(frozen=True)
class Inputs:
    """A corpus, with all that the model reads from it without its labels."""

    corpus: Corpus
    groups: Groups
    repeats: Repeats
    families: Ints
    """For each passage, a number that its copies on the same side of the claim share; -1 if unusable."""

    @classmethod
    def of(cls, corpus: Corpus, groups: Groups, repeats: Repeats) -> Self:
        rows, families = np.flatnonzero(corpus.usable), np.full(corpus.count(EVIDENCE), -1)
        claim = corpus.evidence_claim[rows]
        scope = 2 * repeats.first[claim] + (corpus.side[rows] * repeats.sign[claim] > 0)
        texts = corpus.column(CLAIM, "text")
        # Sources that deny a claim often quote it first.
        families[rows] = copy_families(
            lambda some: corpus.passage_texts(rows[some]),
            scope,
            lambda at: None if at % 2 else texts[at // 2],
        )
        return cls(corpus, groups, repeats, families)

    def votes(self, emphasis: Floats | float = 1.0) -> Votes:
        """A vote is its source's strongest passage, times the balance of its passages from -1 to 1.

        `emphasis` is each passage's credibility over that of its source.
        """
        corpus, repeats = self.corpus, self.repeats
        strengths = corpus.strength * emphasis
        rows = np.flatnonzero(corpus.usable & (strengths > 0))
        claim, domain, strength = corpus.evidence_claim[rows], corpus.evidence_domain[rows], strengths[rows]
        claim, side = repeats.first[claim], corpus.side[rows] * repeats.sign[claim]
        first, vote = distinct_rows([claim, domain], len(rows))
        balance = np.round(np.bincount(vote, side * strength) / np.bincount(vote, strength), 12)
        winning = side * balance[vote] >= 0
        strongest = np.zeros(len(first))
        np.maximum.at(strongest, vote[winning], strength[winning])
        passage = rows[winning][_most_copied(vote[winning], self.families[rows[winning]], len(first))]
        votes = Votes(claim[first], domain[first], balance * strongest, self.families[passage], passage)
        return self._on_repeats(votes)

    def _on_repeats(self, votes: Votes) -> Votes:
        """Each vote on a claim is also one on its repeats, and the opposite on its negations."""
        first = self.repeats.first
        if self.repeats.is_first.all():
            return votes
        claim, rows = matching_rows([first], len(first), [votes.claim], len(votes.claim), lambda _: None)
        votes = votes.take(rows)
        family = distinct_rows([claim, votes.family], len(claim))[1]
        return replace(votes, claim=claim, amount=votes.amount * self.repeats.sign[claim], family=family)


def even_shares(votes: Votes, shares: Floats, in_crowd: Mask) -> Floats:
    """`crowd_shares` as if all sources weighed the same, for use while their weights are being learned."""
    crowd, shares = votes.answer[in_crowd], shares.copy()
    sizes = np.bincount(crowd, shares[in_crowd])[crowd]
    counts = np.arange(1, sizes.max(initial=0) + 2)
    shares[in_crowd] *= np.interp(sizes, counts, np.cumsum(1 / counts) / counts)
    return shares


def originals(votes: Votes, force: Floats, in_crowd: Mask, name_order: Ints) -> Ints:
    """For each vote, the one that counts for its family: the one with the most `force`, or weight."""
    original = np.arange(len(force))
    rows = np.flatnonzero(np.bincount(votes.family)[votes.family] > 1)
    keys = (name_order[votes.domain[rows]], in_crowd[rows], -force[rows].round(9), votes.family[rows])
    rows = rows[np.lexsort(keys)]
    original[rows] = rows[_run_starts(votes.family[rows])]
    return original


def crowd_shares(votes: Votes, force: Floats, in_crowd: Mask) -> Floats:
    """The sources of a crowd count 1, 1/2, 1/3 and so on, heaviest first. Equals split their shares.

    So no vote lowers its side.
    """
    crowd, force, rows = votes.answer, force.round(9), np.flatnonzero(in_crowd)
    rows = rows[np.lexsort((-force[rows], crowd[rows]))]
    places = 1 + np.arange(len(rows)) - _run_starts(crowd[rows])
    equals = _run_starts(crowd[rows], force[rows])
    shares = np.ones(len(force))
    shares[rows] = np.bincount(equals, 1 / places)[equals] / np.bincount(equals)[equals]
    return shares


def _most_copied(vote: Ints, family: Ints, count: int) -> Ints:
    """For each vote, the position of its passage that most sources carry.

    A vote joins that one family alone, so a source that copies many others cannot merge them.
    """
    span = family.max(initial=0) + 1
    sources = np.bincount(family[distinct_rows([vote, family], len(vote))[0]], minlength=span)
    merit = sources[family] * span + family
    best, chosen = np.zeros(count, dtype=np.int64), np.zeros(count, dtype=np.int64)
    np.maximum.at(best, vote, merit)
    winners = np.flatnonzero(merit == best[vote])
    chosen[vote[winners]] = winners
    return chosen


def _run_starts(*columns: Ints | Floats) -> Ints:
    """For each row, where its run of equal rows begins."""
    changes = np.logical_or.reduce([np.diff(column, prepend=column[:1]) != 0 for column in columns])
    return np.maximum.accumulate(np.arange(len(changes)) * changes)
