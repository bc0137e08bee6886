"""The CheckThat! paper's model (Ghanem et al., 2018): a random forest on what search engines returned."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from sklearn.ensemble import RandomForestClassifier

from claimeval import progress
from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, Corpus, Floats, Ints, Mask, Scores
from claimeval.errors import StateError
from claimeval.models.calibration import can_calibrate
from claimeval.models.model import Model
from claimeval.models.verdicts import CLASSES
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
TREES = 100
FALSE, HALF_TRUE, TRUE = range(len(CLASSES))


@dataclass(frozen=True)
class Features:
    """Those of section 3 of the paper: 3N + 4 for each search engine, over its top N results."""

    engines: list[str]
    matrix: Floats
    """Claims by names. A site's rank is given as its logarithm."""
    searched: Mask
    """The claims that have at least one result."""

    @property
    def names(self) -> list[str]:
        return [f"{engine}: {name}" for engine in self.engines for name in _NAMES]


class CheckThat(Model):
    """Fitted anew from the labels each time, so nothing is stored but its answers."""

    needs_stance = False

    def fit(self, corpus: Corpus) -> Scores:
        # Before the slow part, so that a category without labels is told at once.
        _require_two_classes(corpus.label)
        return score_features(corpus, extract_features(corpus))


CHECKTHAT = CheckThat()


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


def score_features(corpus: Corpus, features: Features) -> Scores:
    """As `CheckThat.fit`, for those who try several sets of labels on the same features."""
    label, labelled = corpus.label, corpus.labelled
    chances = _class_chances(features, label)
    verdict = np.where(features.searched, np.array(CLASSES)[chances.argmax(axis=1)], "insufficient")
    held_out = np.full(len(label), np.nan)
    true, false = chances[labelled & features.searched][:, [TRUE, FALSE]].T
    held_out[labelled & features.searched] = true / (true + false)

    chances[labelled] = np.eye(len(CLASSES))[_classes(label[labelled])]
    score = chances[:, TRUE] + chances[:, HALF_TRUE] / 2
    if not can_calibrate(label[features.searched]):
        chances[:] = held_out[:] = np.nan
    return Scores(
        score,
        chances[:, TRUE],
        verdict,
        corpus.inherited(site_standing(corpus)),
        properties={
            CLAIM: {
                "probability_half_true": chances[:, HALF_TRUE].tolist(),
                "probability_false": chances[:, FALSE].tolist(),
                "held_out": held_out.tolist(),
            }
        },
        details={"engines": features.engines, "features": len(features.names)},
    )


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


def _class_chances(features: Features, label: Floats) -> Floats:
    """Claims by classes. A labelled claim's come from the trees that did not see it.

    A claim with no results gets the classes' shares among the labels.
    """
    known = np.flatnonzero(~np.isnan(label) & features.searched)
    _require_two_classes(label[known])
    # Bootstrap samples are drawn by position, so the order must follow from the values alone.
    known = known[np.lexsort([label[known], *features.matrix[known].T])]
    classes = _classes(label[known])
    forest = RandomForestClassifier(TREES, oob_score=True, n_jobs=-1, random_state=0)
    forest.fit(features.matrix[known], classes)

    votes = np.zeros((len(label), forest.n_classes_))
    votes[known] = forest.oob_decision_function_
    unknown = np.isnan(label) & features.searched
    if unknown.any():
        # Threads would add the trees' votes up in any order, and rounding would then decide ties.
        votes[unknown] = forest.set_params(n_jobs=1).predict_proba(features.matrix[unknown])
    power = _best_power(votes[known], np.searchsorted(forest.classes_, classes))

    chances = np.zeros((len(label), len(CLASSES)))
    chances[:, forest.classes_] = _softened(votes, power)
    chances[~features.searched] = np.bincount(classes, minlength=len(CLASSES)) / len(classes)
    return chances


def _best_power(held_out_votes: Floats, right: Ints) -> float:
    """Temperature scaling (Guo et al., 2017). It keeps the classes' order, and here only lowers certainty."""

    def log_loss(power: float) -> float:
        return float(-np.log(_softened(held_out_votes, power)[np.arange(len(right)), right]).sum())

    return float(minimize_scalar(log_loss, bounds=(0.05, 1), method="bounded").x)


def _softened(votes: Floats, power: float) -> Floats:
    """Each class gets one more tree's vote, so that none is impossible."""
    weights = (votes + 1 / TREES) ** power
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _classes(labels: Floats) -> Ints:
    return np.rint(2 * labels).astype(np.int64)


def _require_two_classes(labels: Floats) -> None:
    if len(np.unique(labels[~np.isnan(labels)])) < 2:
        raise StateError(
            "The model checkthat learns from labelled claims that have search results, and needs two "
            "different labels among them. Label or gather more claims, or choose --model default."
        )
