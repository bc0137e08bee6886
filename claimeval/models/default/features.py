"""What each signal sees of a claim, as counts in hashed buckets. Labels play no part."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from zlib import crc32

import numpy as np
from scipy import sparse

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, Corpus, Floats, Ints, Mask
from claimeval.grounding.joins import distinct_rows
from claimeval.reading.hashing import HashedWords, Hashes, combine, hash_letters, hash_words, mix, with_pairs

BUCKETS = 2**20
TEXTS_AT_ONCE = 4_000
LEAST_RELEVANCE = 0.02
MOST_COPIES = 5
UNRANKED = 10**7

Counts = Mapping[str, sparse.csr_array]
"""By signal: a row for each claim, a column for each bucket."""


def unjudged_passages(corpus: Corpus) -> Mask:
    """The passages whose words and sites are signals: usable, with no given stance, and not distrusted."""
    if corpus.given_side is not None and np.array_equal(corpus.side, corpus.given_side):
        return np.zeros(len(corpus.side), dtype=bool)
    stances = corpus.column(EVIDENCE, "stance")
    if all(stances):
        return np.zeros(len(stances), dtype=bool)
    given = np.array(list(map(bool, stances)), dtype=bool)
    distrusted: Mask = corpus.trust[corpus.evidence_domain] == 0
    return corpus.usable & ~given & ~distrusted


def count_features(corpus: Corpus, families: Ints, names: Collection[str]) -> Counts:
    """The features of those of the named signals that find any."""
    counts = _of_claims(corpus) if {"wording", "length", "speaker"} & {*names} else {}
    rows = np.flatnonzero(unjudged_passages(corpus))
    if len(rows):
        counts |= _of_passages(corpus, rows[np.argsort(corpus.evidence_claim[rows], kind="stable")], families)
    return {name: matrix for name, matrix in counts.items() if matrix.nnz and name in names}


def _of_claims(corpus: Corpus) -> dict[str, sparse.csr_array]:
    texts, speakers = corpus.column(CLAIM, "text"), corpus.column(CLAIM, "speaker")
    words, letters, claims = hash_words(texts), hash_letters(texts), len(texts)
    owners, grams = with_pairs(words.owners, words.hashes)
    named = np.flatnonzero([bool(speaker) for speaker in speakers])
    return {
        "wording": _counts(np.append(owners, letters.owners), np.append(grams, letters.hashes), 1, claims),
        "length": _levels(np.arange(claims), [2 * np.log2(1 + words.counts)], claims),
        "speaker": _counts(named, _name_hashes([speakers[row] for row in named.tolist()]), 1, claims),
    }


def _of_passages(corpus: Corpus, rows: Ints, families: Ints) -> dict[str, sparse.csr_array]:
    """`rows` are in the order of their claims."""
    claim, domain, claims = corpus.evidence_claim[rows], corpus.evidence_domain[rows], corpus.count(CLAIM)
    # A source's passages share one unit, and a text's copies a few: that it spreads says something too.
    _, vote = distinct_rows([claim, domain], len(rows))
    copies = np.bincount(families[rows])[families[rows]]
    share = 1 / np.maximum(np.bincount(vote)[vote], copies / MOST_COPIES)
    titles, texts = corpus.column(EVIDENCE, "title"), corpus.column(EVIDENCE, "text")

    passages, phrasing, overlap = [], [], np.zeros(len(rows))
    for first, last in pairwise(np.unique([0, *claim[TEXTS_AT_ONCE::TEXTS_AT_ONCE], claims])):
        part = slice(*np.searchsorted(claim, [first, last]))
        words = hash_words([f"{titles[row] or ''} {texts[row] or ''}" for row in rows[part].tolist()])
        own = claim[part] - first
        in_claim, overlap[part] = _claim_words(
            words, own, hash_words(corpus.column(CLAIM, "text")[first:last])
        )
        relevance = LEAST_RELEVANCE + (2 * overlap[part]) ** 2
        owners, grams = with_pairs(words.owners, words.hashes)
        passages.append(_counts(own[owners], grams, (share[part] * relevance)[owners], last - first))
        # With the claim's own words blanked, what is left is how people talk about it.
        _, grams = with_pairs(words.owners, np.where(in_claim, np.uint64(1), words.hashes))
        phrasing.append(_counts(own[owners], grams, share[part][owners], last - first))

    ranks = np.array([rank or UNRANKED for rank in corpus.column(DOMAIN, "rank")], dtype=float)
    return {
        "passages": sparse.vstack(passages, format="csr"),
        "phrasing": sparse.vstack(phrasing, format="csr"),
        "sites": _counts(claim, _name_hashes(corpus.keys(DOMAIN))[domain], share, claims),
        "results": _of_results(claim, share, overlap, np.log10(ranks.clip(1))[domain], 1 / copies, claims),
    }


def _of_results(
    claim: Ints, share: Floats, overlap: Floats, rank: Floats, own: Floats, claims: int
) -> sparse.csr_array:
    """The CheckThat! paper's token similarity and site rank, and how much is copied."""
    searched, owner = np.unique(claim, return_inverse=True)
    sources, closest = np.bincount(owner, share), np.zeros(len(searched))
    np.maximum.at(closest, owner, overlap)
    mean_overlap, mean_rank, original = (
        np.bincount(owner, share * values) / sources for values in (overlap, rank, own)
    )
    return _levels(
        searched, [np.log2(1 + sources), 6 * mean_overlap, 5 * closest, mean_rank, 5 * original], claims
    )


def _claim_words(words: HashedWords, claim: Ints, of_claims: HashedWords) -> tuple[Mask, Floats]:
    """The words that are in their passage's claim, and the share of that claim that each passage has."""
    owners = words.owners
    wanted = combine(of_claims.owners.astype(np.uint64), of_claims.hashes)
    in_claim = np.isin(combine(claim[owners].astype(np.uint64), words.hashes), wanted)
    occurrences = combine(owners[in_claim].astype(np.uint64), words.hashes[in_claim])
    _, distinct = np.unique(occurrences, return_index=True)
    found = np.bincount(owners[in_claim][distinct], minlength=len(claim))
    return in_claim, found / np.maximum(of_claims.counts[claim], 1)


def _levels(claim: Ints, measures: Sequence[Floats], claims: int) -> sparse.csr_array:
    """A bucket for each whole level of each measure."""
    levels = [(values + 1e-9).astype(np.uint64) * len(measures) + at for at, values in enumerate(measures)]
    return _counts(np.tile(claim, len(measures)), np.concatenate(levels), 1, claims)


def _counts(claim: Ints, hashes: Hashes, share: Floats | float, claims: int) -> sparse.csr_array:
    places = (claim.astype(np.int32), (hashes % BUCKETS).astype(np.int32))
    counts = sparse.csr_array((share * np.ones(len(claim)), places), shape=(claims, BUCKETS))
    return counts.astype(np.float32)


def _name_hashes(names: Sequence[str]) -> Hashes:
    return mix(np.array([crc32(str(name).casefold().encode(errors="replace")) for name in names], np.uint64))
