"""What a claim's own words, its speaker and its unjudged passages say of it, learned from the labels."""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Self
from zlib import crc32

import numpy as np
from scipy import sparse

from claimeval import progress
from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, Corpus, Floats, Ints, Mask
from claimeval.inference.joins import distinct_rows
from claimeval.models.default.lexicon import BUCKETS, Lexicon
from claimeval.text.hashing import Hashes, combine, hash_words, mix

FITTED = "default-signals"
LEAST_LABELS = 50
REFIT_SHARE = 0.02
"""The signals are fitted again when the labels have grown by more than this."""
TEXTS_AT_ONCE = 4_000

DESCRIPTIONS = {
    "wording": "How claims with these words were labelled.",
    "speaker": "How this speaker's claims were labelled.",
    "passages": "How claims whose passages have these words were labelled.",
    "sites": "How claims that these sites write about were labelled.",
}
FROM_EVIDENCE = ("passages", "sites")
_PENALTIES = {"wording": 3.0, "speaker": 3.0, "passages": 1.0, "sites": 3.0}

Counts = Mapping[str, sparse.csr_array]
"""By signal: a row for each claim, a column for each bucket."""


@dataclass(frozen=True)
class Lexicons:
    examples: Hashes
    """A fingerprint of each training claim's features and label, sorted."""
    by_signal: Mapping[str, Lexicon]

    def leans(self, counts: Counts, claims: int) -> dict[str, Floats]:
        """For each claim: a lean toward true and, with three classes, one toward half-true."""
        nothing = sparse.csr_array((claims, BUCKETS), dtype=np.float32)
        return {name: lexicon.leans(counts.get(name, nothing)) for name, lexicon in self.by_signal.items()}

    def to_bytes(self) -> bytes:
        arrays = {f"{name}.{k}": v for name, part in self.by_signal.items() for k, v in vars(part).items()}
        buffer = io.BytesIO()
        np.savez(buffer, examples=self.examples, **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            names = [name for name in DESCRIPTIONS if f"{name}.buckets" in arrays]
            parts = {name: Lexicon(*(arrays[f"{name}.{f.name}"] for f in fields(Lexicon))) for name in names}
            return cls(arrays["examples"], parts)


def learn_signals(corpus: Corpus, families: Ints, folds: Ints) -> tuple[dict[str, Floats], dict[str, bytes]]:
    """Each signal's leans, none of which knows its own claim's label, and whatever must be stored anew."""
    labelled = np.flatnonzero(~np.isnan(corpus.label))
    data = corpus.reader.fitted(FITTED)
    if len(labelled) < LEAST_LABELS:
        return {}, {FITTED: b""} if data else {}
    counts = count_features(corpus, families)
    prints = _fingerprints(counts, corpus.label, folds)
    lexicons, fitted = Lexicons.from_bytes(data) if data else None, {}
    if lexicons is None or not _serves(lexicons, prints[labelled], corpus.label):
        # In an order that follows their content, so that rounding does not follow the rows'.
        rows = labelled[np.argsort(prints[labelled])]
        lexicons = Lexicons(prints[rows], dict(_fit(counts, rows, corpus.label, folds)))
        fitted[FITTED] = lexicons.to_bytes()
    leans = lexicons.leans(counts, corpus.count(CLAIM))
    trained = labelled[np.isin(prints[labelled], lexicons.examples)]
    for name, lexicon in lexicons.by_signal.items():
        leans[name][trained] = lexicon.held_out[np.searchsorted(lexicons.examples, prints[trained])]
    return leans, fitted


def unjudged_passages(corpus: Corpus) -> Mask:
    """The passages whose words and sites are signals: usable, with no given stance, and not distrusted."""
    candidates = corpus.usable & (corpus.trust != 0)[corpus.evidence_domain]
    return candidates & np.equal(np.array(corpus.column(EVIDENCE, "stance"), dtype=object), None)  # type: ignore[call-overload,no-any-return]


def count_features(corpus: Corpus, families: Ints) -> Counts:
    claims = corpus.count(CLAIM)
    everyone, speakers = np.arange(claims), corpus.column(CLAIM, "speaker")
    named = np.flatnonzero([bool(speaker) for speaker in speakers])
    counts = {
        "wording": _word_counts(corpus.column(CLAIM, "text"), everyone, np.ones(claims), claims),
        "speaker": _counts(
            named, _name_hashes([speakers[row] for row in named]), np.ones(len(named)), claims
        ),
    }
    rows = np.flatnonzero(unjudged_passages(corpus))
    if len(rows):
        rows = rows[np.argsort(corpus.evidence_claim[rows], kind="stable")]
        claim, domain = corpus.evidence_claim[rows], corpus.evidence_domain[rows]
        # One voice here too: a site's passages share one unit, and so do a text's copies.
        _, voice = distinct_rows([claim, domain], len(rows))
        share = 1 / np.maximum(np.bincount(voice)[voice], np.bincount(families[rows])[families[rows]])
        titles, texts = corpus.column(EVIDENCE, "title"), corpus.column(EVIDENCE, "text")
        passages = [f"{titles[row] or ''} {texts[row] or ''}" for row in rows.tolist()]
        counts["passages"] = _word_counts(passages, claim, share, claims)
        counts["sites"] = _counts(claim, _name_hashes(corpus.keys(DOMAIN))[domain], share, claims)
    return {name: matrix for name, matrix in counts.items() if matrix.nnz}


def _fit(counts: Counts, rows: Ints, labels: Floats, folds: Ints) -> Iterator[tuple[str, Lexicon]]:
    targets = np.column_stack([labels, labels == 0.5])[rows, : _targets(labels)]
    for done, (name, matrix) in enumerate(counts.items()):
        progress.advance("Fitting signals", done, len(counts))
        yield name, Lexicon.fit(matrix[rows], targets, folds[rows], _PENALTIES[name])
    progress.advance("Fitting signals", len(counts), len(counts))


def _targets(labels: Floats) -> int:
    return 2 if (labels == 0.5).any() else 1


def _serves(lexicons: Lexicons, prints: Hashes, labels: Floats) -> bool:
    """A label that was changed or taken away must be forgotten. A few new ones can wait."""
    grown = len(prints) / len(lexicons.examples) - 1
    same_classes = all(part.weights.shape[1] == _targets(labels) for part in lexicons.by_signal.values())
    return same_classes and 0 <= grown <= REFIT_SHARE and bool(np.isin(lexicons.examples, prints).all())


def _fingerprints(counts: Counts, labels: Floats, folds: Ints) -> Hashes:
    prints = combine(np.nan_to_num(2 * labels).astype(np.uint64) + 1, folds.astype(np.uint64))
    for matrix in counts.values():
        cells = mix(matrix.indices.astype(np.uint64) + ((1000 * matrix.data + 0.37).astype(np.uint64) << 32))
        sums = np.diff(np.append(np.uint64(0), np.cumsum(cells))[matrix.indptr])
        prints = np.where(sums != 0, combine(prints, sums), prints)
    return prints


def _word_counts(texts: Sequence[str | None], claim: Ints, share: Floats, claims: int) -> sparse.csr_array:
    """Words and pairs of words, a chunk of whole claims at a time. `claim` is sorted."""
    firsts = np.unique([0, *claim[TEXTS_AT_ONCE::TEXTS_AT_ONCE], claims])
    parts = []
    for first, last in pairwise(firsts):
        start, end = np.searchsorted(claim, [first, last])
        words = hash_words(texts[start:end])
        owners = words.owners + start
        adjacent = owners[1:] == owners[:-1]
        grams = np.append(words.hashes, combine(words.hashes[:-1], words.hashes[1:])[adjacent])
        owners = np.append(owners, owners[1:][adjacent])
        parts.append(_counts(claim[owners] - first, grams, share[owners], last - first))
    return sparse.vstack(parts, format="csr")


def _counts(claim: Ints, hashes: Hashes, share: Floats, claims: int) -> sparse.csr_array:
    places = (claim.astype(np.int32), (hashes % BUCKETS).astype(np.int32))
    return sparse.csr_array((share, places), shape=(claims, BUCKETS)).astype(np.float32)


def _name_hashes(names: Sequence[str]) -> Hashes:
    return mix(np.array([crc32(str(name).casefold().encode(errors="replace")) for name in names], np.uint64))
