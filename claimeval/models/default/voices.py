"""Who speaks on each claim. A site has one voice, however many passages it has, and so has a copied text."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from claimeval.corpus import DOMAIN, EVIDENCE, Corpus, Floats, Ints, Mask
from claimeval.grounding.joins import distinct_rows, matching_rows
from claimeval.reading.copies import copy_families

MOST_RIVALS = 100
"""In a larger group, backing one claim is no voice against the others: the pairs would be too many."""


@dataclass(frozen=True)
class Voices:
    """One row for each claim and site."""

    claim: Ints
    domain: Ints
    amount: Floats
    """Positive for the claim, negative against it, 0 if the site is evenly split."""
    family: Ints
    """Shared by the voices on one claim that tell one text."""
    passage: Ints
    """The passage that it is known by. For a voice that backs a rival, it is on that rival."""

    def take(self, rows: Ints | Mask) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))


def passage_families(corpus: Corpus) -> Ints:
    """A number for each passage, shared by near-copies that take one side of one claim; -1 if unusable."""
    rows = np.flatnonzero(corpus.usable)
    scope = 2 * corpus.evidence_claim[rows] + (corpus.side[rows] > 0)
    families = np.full(corpus.count(EVIDENCE), -1)
    families[rows] = copy_families(corpus.passage_texts(rows), scope)
    return families


def hear(corpus: Corpus, families: Ints, emphasis: Floats | float = 1.0) -> Voices:
    """A voice is its site's strongest passage, times the balance of its passages from -1 to 1.

    `emphasis` is each passage's credibility over that of its site.
    """
    strengths = corpus.strength * emphasis
    rows = np.flatnonzero(corpus.usable & (strengths > 0))
    claim, domain, side = corpus.evidence_claim[rows], corpus.evidence_domain[rows], corpus.side[rows]
    strength = strengths[rows]
    first, voice = distinct_rows([claim, domain], len(rows))
    balance = np.round(np.bincount(voice, side * strength) / np.bincount(voice, strength), 12)
    winning = side * balance[voice] >= 0
    strongest = np.zeros(len(first))
    np.maximum.at(strongest, voice[winning], strength[winning])
    passage = rows[winning][_most_copied(voice[winning], families[rows[winning]], len(first))]
    direct = Voices(claim[first], domain[first], balance * strongest, families[passage], passage)
    return _with_rivals(direct, corpus)


def _most_copied(voice: Ints, family: Ints, count: int) -> Ints:
    """For each voice, the position of its passage that most sites carry.

    A voice joins that one family alone, so a site that copies many others cannot merge them.
    """
    span = family.max(initial=0) + 1
    sites = np.bincount(family[distinct_rows([voice, family], len(voice))[0]], minlength=span)
    merit = sites[family] * span + family
    best, chosen = np.zeros(count, dtype=np.int64), np.zeros(count, dtype=np.int64)
    np.maximum.at(best, voice, merit)
    winners = np.flatnonzero(merit == best[voice])
    chosen[voice[winners]] = winners
    return chosen


def _with_rivals(direct: Voices, corpus: Corpus) -> Voices:
    """A site that backs one claim of a group speaks against those on which it has no voice."""
    group = corpus.groups()
    if (group < 0).all():
        return direct
    members = np.flatnonzero((group >= 0) & (np.bincount(group + 1)[group + 1] <= MOST_RIVALS))
    backing = direct.take(np.flatnonzero(direct.amount > 0))
    backing = backing.take(np.lexsort((backing.family, -backing.amount)))
    backing = backing.take(distinct_rows([group[backing.claim], backing.domain], len(backing.claim))[0])
    pairs, rivals = matching_rows(
        [group[backing.claim]], len(backing.claim), [group[members]], len(members), lambda _: None
    )
    backing = backing.take(pairs)
    claim, domain = np.append(direct.claim, members[rivals]), np.append(direct.domain, backing.domain)
    family = np.append(direct.family, backing.family)
    everyone = Voices(
        claim,
        domain,
        np.append(direct.amount, -backing.amount),
        distinct_rows([claim, family], len(claim))[1],
        np.append(direct.passage, backing.passage),
    )
    return everyone.take(distinct_rows([claim, domain], len(claim))[0])


def even_shares(voices: Voices, unproven: Mask) -> Floats:
    """`ranked_shares` as if all sites weighed the same, for use while their weights are being learned."""
    shares = 1 / np.bincount(voices.family)[voices.family]
    crowd = _crowd_of(voices)[unproven]
    sizes = np.bincount(crowd, shares[unproven])[crowd]
    counts = np.arange(1, sizes.max(initial=0) + 2)
    shares[unproven] *= np.interp(sizes, counts, np.cumsum(1 / counts) / counts)
    return shares


def ranked_shares(voices: Voices, force: Floats, unproven: Mask, corpus: Corpus) -> tuple[Floats, Ints]:
    """How much of each voice counts, and the voice that speaks for it.

    The most forceful of a family speaks, and its copies count for nothing. The unproven sites on one side
    count 1, 1/2, 1/3 and so on, most forceful first; equals split their shares. So no voice lowers its side.
    """
    force = force.round(9)
    speaker = np.arange(len(force))
    copied = np.flatnonzero(np.bincount(voices.family)[voices.family] > 1)
    names = np.array([corpus.keys(DOMAIN)[row] for row in voices.domain[copied].tolist()], dtype=object)
    alphabetical = np.argsort(np.argsort(names, kind="stable"))
    copied = copied[np.lexsort((alphabetical, unproven[copied], -force[copied], voices.family[copied]))]
    speaker[copied] = copied[_run_starts(voices.family[copied])]
    shares = (speaker == np.arange(len(force))).astype(float)

    crowd, rows = _crowd_of(voices), np.flatnonzero(unproven & (shares > 0))
    rows = rows[np.lexsort((-force[rows], crowd[rows]))]
    places = 1 + np.arange(len(rows)) - _run_starts(crowd[rows])
    equals = _run_starts(crowd[rows], force[rows])
    shares[rows] = np.bincount(equals, 1 / places)[equals] / np.bincount(equals)[equals]
    return shares, speaker


def _crowd_of(voices: Voices) -> Ints:
    return 3 * voices.claim + np.sign(voices.amount).astype(np.int64) + 1


def _run_starts(*columns: Ints | Floats) -> Ints:
    """For each row, where its run of equal rows begins."""
    changes = np.logical_or.reduce([np.diff(column, prepend=column[:1]) != 0 for column in columns])
    return np.maximum.accumulate(np.arange(len(changes)) * changes)
