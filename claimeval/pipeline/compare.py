"""Cross-validates models and rule files on a user's own labels. Nothing is stored."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

import numpy as np

from claimeval import progress
from claimeval.corpus import EVIDENCE, LABEL_VALUES, Corpus
from claimeval.errors import InputError
from claimeval.models.catalog import BASELINES, load_model
from claimeval.models.held_out import FOLDS, stratified_folds
from claimeval.models.model import Model
from claimeval.pipeline.stance import stance_method
from claimeval.rules import Program
from claimeval.solvers.solver import check_solver
from claimeval.store.locking import category_lock
from claimeval.store.snapshot import Snapshot, read_corpus
from claimeval.store.store import Store
from claimeval.validation.cross_validation import (
    Split,
    Trial,
    cross_validate,
    refuse_leaks,
    with_evidence_limited,
)
from claimeval.validation.learning import Learning
from claimeval.validation.measures import Accuracy, CategoryResults, Compared, ModelResult, mean_interval

MAX_FOLDS = 20
FEW_LABELS = 50
CURVE_POINTS = 7


def compare(
    store: Store,
    categories: str | Sequence[str],
    *,
    models: Sequence[str] = (),
    rules: Sequence[str | Path | Program] = (),
    learn: bool = False,
    folds: int = FOLDS,
    solver: str | None = None,
    stance: str | None = None,
    curve: bool = False,
) -> Compared:
    """Each model's accuracy on each category, and on average: the paper's Table 1.

    With no `models` or `rules`, that is `default`, `paper` and every baseline. `learn` adds each model
    that has rules again, with weights learned inside each fold. `curve` repeats it all with less evidence.
    """
    names = list(dict.fromkeys([categories] if isinstance(categories, str) else categories))
    if not names:
        raise InputError("Name at least one category to compare on.")
    check_folds(folds)
    check_solver(solver)
    entrants = load_entrants(models, rules, learn, solver)
    for later in names[1:]:
        # Refuse now, not after the work on those before it.
        _splits(read_corpus(store, later), folds)
    rows = [_compare_on(store, name, entrants, folds, stance, curve) for name in names]
    average = {name: _average([row["results"][name] for row in rows]) for name in entrants}
    return {"models": list(entrants), "folds": folds, "categories": rows, "average": average}


def check_folds(folds: int) -> None:
    if not 2 <= folds <= MAX_FOLDS:
        raise InputError(f"The number of folds must be from 2 to {MAX_FOLDS}, not {folds}.")


def load_entrants(
    models: Sequence[str], rules: Sequence[str | Path | Program], learn: bool, solver: str | None
) -> dict[str, Model]:
    """By the name of their column."""
    if not models and not rules:
        models = ("default", "paper", *BASELINES)
    entrants = {name: load_model(name, solver=solver) for name in models}
    for source in rules:
        file = source.file if isinstance(source, Program) else Path(source).name
        numbered = (file if number == 1 else f"{file} ({number})" for number in count(1))
        entrants[next(name for name in numbered if name not in entrants)] = load_model(None, source, solver)
    if learn:
        programs = {name: program for name, model in entrants.items() if (program := model.rules)}
        if not programs:
            raise InputError("None of these models has rules whose weights could be learned.")
        entrants |= {f"{name}:learned": Learning(program, solver) for name, program in programs.items()}
    return entrants


def _compare_on(
    store: Store, category: str, entrants: Mapping[str, Model], folds: int, stance: str | None, curve: bool
) -> CategoryResults:
    with category_lock(store, category):
        snapshot = Snapshot(store, category)
        corpus = snapshot.corpus()
        splits = _splits(corpus, folds)
        for model in entrants.values():
            if program := model.rules:
                refuse_leaks(program, snapshot.state)
        all_given = None not in corpus.column(EVIDENCE, "stance")
        method = stance or (None if all_given else stance_method(store, category))
        *limits, most = _evidence_limits(corpus) if curve else [0]
        steps, total = count(), (len(limits) + 1) * folds * len(entrants)

        def advance() -> None:
            progress.advance(f"Comparing on {category}", next(steps), total)

        trials = cross_validate(entrants, corpus, splits, method, advance)
        by_limit = {
            limit: cross_validate(entrants, with_evidence_limited(corpus, limit), splits, method, advance)
            for limit in limits
        }
        advance()
    if curve:
        by_limit[most] = trials
    labels = corpus.label[corpus.labelled]
    if len(labels) < FEW_LABELS:
        progress.note(f"{category} has only {len(labels)} labels, so its intervals are wide.")
    results = {name: _result(name, trials, by_limit) for name in entrants}
    top = max(result["accuracy"] for result in results.values())
    best = [name for name in entrants if results[name]["accuracy"] == top]
    true_share = float(np.mean(labels == 1))
    return {
        "category": category,
        "claims": len(labels),
        "stance": method or "given",
        "constant_accuracy": max(true_share, 1 - true_share),
        "best": best,
        "near_best": [
            name
            for name, trial in trials.items()
            if name not in best and not trial.answers.differs_from(trials[best[0]].answers)
        ],
        "results": results,
    }


def _splits(corpus: Corpus, folds: int) -> list[Split]:
    counts = Counter(corpus.label[corpus.labelled].tolist())
    if counts.total() < folds or sum(number >= 2 for number in counts.values()) < 2:
        held = ", ".join(f"{counts[value]} {name}" for name, value in LABEL_VALUES.items() if counts[value])
        raise InputError(
            f"{corpus.category!r} has too few labels to compare models on: {held or 'none'}. "
            f"It takes {folds} or more, with two true and two false. Label a few more claims."
        )
    fold_of = stratified_folds(corpus, folds)
    if fold_of.max() < folds - 1:
        raise InputError(
            f"The labels of {corpus.category!r} fill only {fold_of.max() + 1} of {folds} folds, since claims "
            "of one group or with one text stay together. Label other claims."
        )
    return [((fold_of >= 0) & (fold_of != fold), fold_of == fold) for fold in range(folds)]


def _evidence_limits(corpus: Corpus) -> list[int]:
    """From one passage to all, in even ratios."""
    most = np.bincount(corpus.evidence_claim[corpus.present(EVIDENCE)]).max(initial=1)
    return sorted({round(limit) for limit in np.geomspace(1, most, CURVE_POINTS)})


def _result(
    name: str, trials: Mapping[str, Trial], by_limit: Mapping[int, Mapping[str, Trial]]
) -> ModelResult:
    answers = trials[name].answers
    return {
        "accuracy": answers.accuracy,
        "interval": answers.interval,
        "score_accuracy": answers.score_accuracy,
        "auc": answers.auc,
        "calibration_error": answers.calibration_error,
        "coverage": answers.coverage,
        "precision": answers.precision,
        "macro_f1": answers.measures["macro_f1"],
        "mae": answers.measures["mae"],
        "seconds": round(trials[name].seconds, 3),
        "calibration": answers.calibration,
        "curve": [
            {"evidence": limit, "accuracy": limited[name].answers.accuracy}
            for limit, limited in by_limit.items()
        ],
    }


def _average(results: Sequence[Accuracy]) -> Accuracy:
    """Each category counts alike, as in the paper."""
    accuracies = [result["accuracy"] for result in results]
    interval = mean_interval(accuracies, [result["interval"] for result in results])
    return {"accuracy": float(np.mean(accuracies)), "interval": interval}
