"""The CheckThat! paper's features (Ghanem et al., 2018, section 3): 3N + 4 for each search engine."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from claimeval import progress
from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, Corpus, Floats, Ints, Mask
from claimeval.reading.similarity import similarities

TOP_RESULTS = 5
MOST_ENGINES = 10
LAST_RANK = 10_000_000
UNNAMED_ENGINE = "unnamed"

_LAST_LOG_RANK = np.log10(LAST_RANK)
_NAMES = [
    *(f"{name} {place + 1}" for name in ("cosine", "site rank", "tokens") for place in range(TOP_RESULTS)),
    *(f"{name} {summary}" for name in ("site rank", "cosine") for summary in ("mean", "deviation")),
]


@dataclass(frozen=True)
class Features:
    engines: list[str]
    matrix: Floats
    """Claims by names. A site's rank is given as its logarithm."""
    searched: Mask
    """The claims that have at least one result."""

    @property
    def names(self) -> list[str]:
        return [f"{engine}: {name}" for engine in self.engines for name in _NAMES]


def extract_features(corpus: Corpus) -> Features:
    """Labels and stances play no part. A missing result counts as unlike the claim, from an unlisted site."""
    claims, snippets = corpus.column(CLAIM, "text"), corpus.passage_texts()
    engines, results = _top_results(corpus, snippets)
    found = results >= 0
    rows = results[found]

    claim_of = corpus.evidence_claim[rows].tolist()
    pairs = [(claims[claim] or "", snippets[row]) for claim, row in zip(claim_of, rows.tolist(), strict=True)]
    cosine, overlap = np.zeros((2, *results.shape))
    cosine[found], overlap[found] = similarities(pairs).T
    rank = np.full(results.shape, _LAST_LOG_RANK)
    rank[found] = np.nan_to_num(_log_ranks(corpus), nan=_LAST_LOG_RANK)[corpus.evidence_domain[rows]]

    blocks = np.concatenate([cosine, rank, overlap, _spread(rank, found), _spread(cosine, found)], axis=2)
    matrix = blocks.reshape(len(blocks), len(engines) * len(_NAMES))
    return Features(engines, matrix, np.asarray(found.any(axis=(1, 2))))


def site_standing(corpus: Corpus) -> Floats:
    """The paper takes a site's rank for its reliability: 1 for the first, falling to 0; NaN if unlisted."""
    return 1 - _log_ranks(corpus) / _LAST_LOG_RANK


def _log_ranks(corpus: Corpus) -> Floats:
    """A site that the user trusts ranks first, and one that the user distrusts ranks last."""
    ranks = np.array(corpus.column(DOMAIN, "rank"), dtype=float)
    ranks[corpus.trust == 1], ranks[corpus.trust == 0] = 1, LAST_RANK
    return np.asarray(np.log10(ranks.clip(1, LAST_RANK)))


def _top_results(corpus: Corpus, snippets: list[str]) -> tuple[list[str], Ints]:
    """The engines, and passages by claim, engine and place; -1 where there are too few.

    A page is one result, however many passages it has.
    """
    engine_of = [(name or UNNAMED_ENGINE).casefold() for name in corpus.column(EVIDENCE, "engine")]
    rows = np.flatnonzero(corpus.present(EVIDENCE)).tolist()
    engines = _main_engines(Counter(engine_of[row] for row in rows))
    claim_of, page_of = corpus.evidence_claim.tolist(), corpus.evidence_page.tolist()
    ranks, ids = corpus.column(EVIDENCE, "rank"), corpus.keys(EVIDENCE)

    rows.sort(key=lambda row: (np.inf if ranks[row] is None else ranks[row], snippets[row], ids[row]))
    lists: dict[tuple[int, str], dict[int, int]] = defaultdict(dict)
    for row in rows:
        lists[claim_of[row], engine_of[row]].setdefault(page_of[row], row)
    results = np.full((corpus.count(CLAIM), len(engines), TOP_RESULTS), -1)
    for (claim, engine), pages in lists.items():
        if engine in engines:
            top = list(pages.values())[:TOP_RESULTS]
            results[claim, engines.index(engine), : len(top)] = top
    return engines, results


def _main_engines(counts: Counter[str]) -> list[str]:
    if len(counts) > MOST_ENGINES:
        progress.note(f"The evidence names {len(counts):,} engines. The {MOST_ENGINES} commonest are used.")
    return sorted(sorted(counts, key=lambda name: (-counts[name], name))[:MOST_ENGINES])


def _spread(values: Floats, found: Mask) -> Floats:
    """The mean and standard deviation over the results that exist, or over the blanks if none does."""
    counted = found | ~found.any(axis=2, keepdims=True)
    return np.stack([values.mean(axis=2, where=counted), values.std(axis=2, where=counted)], axis=2)
