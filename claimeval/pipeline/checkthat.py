"""The CheckThat! paper's analysis of a category, and results in the form of CLEF-2018 task 2."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypedDict

import numpy as np

from claimeval import progress
from claimeval.corpus import LABEL_NAMES, Floats
from claimeval.errors import InputError, NotFoundError, StateError
from claimeval.files.clef import read_labels, read_results, result_lines
from claimeval.files.lines import text_file
from claimeval.models.held_out import FOLDS, stratified_folds
from claimeval.models.verdicts import CLASSES
from claimeval.pipeline.exporting import export_rows
from claimeval.store.locking import category_lock
from claimeval.store.snapshot import read_corpus
from claimeval.store.store import Row, Store
from claimeval.validation.measures import Measures, measure

ABSTENTION = "half-true"
"""The official format has no way to abstain, and this verdict is never more than one class off."""
SHOWN_NUMBERS = 10


class Analysis(TypedDict):
    category: str
    measures: Measures
    folds: list[Measures]
    information_gain: dict[str, float]


def analyse_checkthat(store: Store, category: str, *, plot: str | Path | None = None) -> Analysis:
    """The five measures over stratified folds, and each feature's information gain. Nothing is stored.

    `plot` names a picture file for the gains, the paper's Figure 1.
    """
    from claimeval.models.checkthat import extract_features, score_features

    with category_lock(store, category):
        corpus = read_corpus(store, category)
        folds = stratified_folds(corpus)
        if folds.max(initial=-1) < FOLDS - 1:
            raise StateError(f"The analysis needs at least {FOLDS} labelled claims, one for each fold.")
        features = extract_features(corpus)
        verdicts = np.empty(len(folds), dtype=object)
        for fold in range(FOLDS):
            progress.advance("Cross-validating", fold, FOLDS)
            hidden = folds == fold
            verdicts[hidden] = score_features(corpus.without_labels(hidden), features).verdict[hidden]
        progress.advance("Cross-validating", FOLDS, FOLDS)

    labelled = folds >= 0
    labels = np.array([LABEL_NAMES.get(value) for value in corpus.label.tolist()])
    searched = labelled & features.searched
    bits = _gains(features.matrix[searched], labels[searched].tolist())
    gains = dict(sorted(zip(features.names, bits, strict=True), key=lambda item: -item[1]))
    if plot is not None:
        from claimeval.validation.plots import bar_chart

        bar_chart(plot, list(gains), list(gains.values()), title=category, axis="Information gain, in bits")
    return {
        "category": category,
        "measures": measure(labels[labelled], verdicts[labelled]),
        "folds": [measure(labels[folds == fold], verdicts[folds == fold]) for fold in range(FOLDS)],
        "information_gain": gains,
    }


def clef_results(store: Store, category: str, debate: str | None = None) -> str:
    """A debate's stored verdicts, as the text of an official results file.

    `debate` may be left out if the category has only one.
    """
    debates: dict[str, list[Row]] = defaultdict(list)
    for claim in export_rows(store, category, "claims"):
        if claim.get("debate") is not None and claim.get("claim_number") is not None:
            debates[str(claim["debate"])].append(claim)
    claims = debates[_chosen_debate(category, list(debates), debate)]
    if any(claim["verdict"] is None for claim in claims):
        raise StateError(f"Some of these claims have no verdict yet. Run `claimeval evaluate {category}`.")
    if labelled := sum(claim["label"] is not None for claim in claims):
        progress.note(f"{labelled:,} of these claims are labelled, so their verdicts are not predictions.")
    if undecided := sum(claim["verdict"] not in CLASSES for claim in claims):
        progress.note(
            f"{undecided:,} insufficient or conflicting claims are written as {ABSTENTION.upper()}."
        )
    verdicts = {
        _claim_number(claim): claim["verdict"] if claim["verdict"] in CLASSES else ABSTENTION
        for claim in claims
    }
    return result_lines(verdicts)


def score_clef(files: Iterable[tuple[str | Path, str | Path]]) -> Measures:
    """The five official measures, over all claims of the given pairs of a labelled debate and its results."""
    labels: list[str] = []
    verdicts: list[str] = []
    for gold, results in files:
        right = read_labels(text_file(str(gold), Path(gold), None))
        given = read_results(text_file(str(results), Path(results), None))
        unlabelled = [number for number, label in right.items() if label is None]
        _refuse_any(unlabelled, f"{gold} has no label for these claims")
        _refuse_any(right.keys() - given, f"{results} has no verdict for these claims of {gold}")
        _refuse_any(given.keys() - right, f"{results} has claims that {gold} lacks")
        labels += map(str, right.values())
        verdicts += (given[number] for number in right)
    return measure(labels, verdicts)


def _gains(matrix: Floats, labels: Sequence[str]) -> list[float]:
    """For each feature, the bits of the labels' entropy that its best single threshold removes."""
    from sklearn.tree import DecisionTreeClassifier

    stump = DecisionTreeClassifier(criterion="entropy", max_depth=1)
    trees = (stump.fit(column[:, None], labels).tree_ for column in matrix.T)
    return [float(tree.compute_feature_importances(normalize=False)[0]) for tree in trees]


def _chosen_debate(category: str, debates: Sequence[str], debate: str | None) -> str:
    if not debates:
        raise StateError(f"No claim of {category!r} was imported from a CLEF-2018 debate.")
    if debate is None and len(debates) == 1:
        return debates[0]
    if debate is None:
        raise InputError(f"Claim numbers restart in each debate, so name one of: {', '.join(debates)}.")
    if debate not in debates:
        raise NotFoundError(f"{category!r} has no debate {debate!r}. It has: {', '.join(debates)}.")
    return debate


def _claim_number(claim: Row) -> int:
    """After a CSV export and import, the number is text."""
    if not str(claim["claim_number"]).isdecimal():
        raise InputError(f"The claim_number of claim {claim['id']!r} is not a whole number.")
    return int(claim["claim_number"])


def _refuse_any(numbers: Iterable[int], cause: str) -> None:
    if wrong := sorted(numbers):
        more = " and more" if len(wrong) > SHOWN_NUMBERS else ""
        raise InputError(f"{cause}: {', '.join(map(str, wrong[:SHOWN_NUMBERS]))}{more}.")
