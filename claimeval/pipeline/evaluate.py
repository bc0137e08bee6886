"""Evaluates a category: judge stances, ground, solve and publish."""

import platform
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import numpy as np
import scipy

from claimeval import progress
from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, LABEL_NAMES, WEBPAGE, Corpus, Scores
from claimeval.pipeline.choosing import Choice, choose_model
from claimeval.pipeline.learn import with_current_weights
from claimeval.pipeline.stance import Method, judge_stances
from claimeval.rules import Program
from claimeval.solvers.solver import check_solver
from claimeval.store.categories import read_category
from claimeval.store.locking import category_lock
from claimeval.store.publish import Publication
from claimeval.store.runs import Counts, Run, VerdictChange
from claimeval.store.snapshot import Snapshot
from claimeval.store.store import Store


def evaluate(
    store: Store,
    category: str,
    *,
    model: str | None = None,
    rules: str | Path | Program | None = None,
    solver: str | None = None,
    stance: Method | None = None,
    learn: bool | None = None,
    dry_run: bool = False,
) -> Run:
    """Score every claim and source, store the results, and return the run.

    With neither `model` nor `rules`, the category's last choice is used, or else `default`. A dry run
    stores nothing. The run's `changes` are the verdicts that changed, or would. `learn` fits the
    rules' weights to the labels, and is remembered with the choice.
    """
    check_solver(solver)
    with category_lock(store, category) as still_locked:
        snapshot = Snapshot(store, category)
        clock = _Clock(snapshot)
        choice = choose_model(snapshot, model, rules, solver, learn)
        progress.advance("Reading the graph", 0, 1)
        corpus = snapshot.corpus()
        choice.protect_properties(snapshot)
        with clock.stage("stance"):
            if stance is not None or choice.model.needs_stance:
                corpus = judge_stances(store, corpus, choice.model, stance, write=not dry_run)
        with clock.stage("solve"):
            progress.advance("Solving", 0, 1)
            choice = with_current_weights(choice, corpus, solver)
            scores = choice.model.fit(corpus)
            model_verdicts, verdicts = _verdicts(corpus, scores)
        progress.advance("Solving", 1, 1)
        choice.report_idle_rules(scores)
        run = _describe(choice, corpus, scores, verdicts)
        if not dry_run:
            scores = replace(scores, fitted={**scores.fitted, **choice.to_remember(snapshot)})
            publication = Publication(snapshot, corpus, scores, model_verdicts, verdicts)
            run["stance"] = read_category(store, category).get("stance_taken") or "given"
            progress.advance("Storing scores", 0, 1)
            clock.begin_writing()
            run["number"] = publication.publish(run, still_locked, clock.seconds)
            progress.advance("Storing scores", 1, 1)
        return run | {"seconds": clock.seconds(), "dry_run": dry_run}


class _Clock:
    """Counts all reading before the write-back as grounding, whichever stage asked for it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._started = time.perf_counter()
        self._stages = dict.fromkeys(("stance", "ground", "solve"), 0.0)
        self._writing_since: float | None = None

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        started, read = time.perf_counter(), self._snapshot.seconds
        yield
        self._stages[name] = time.perf_counter() - started - (self._snapshot.seconds - read)
        self._stages["ground"] = self._snapshot.seconds

    def begin_writing(self) -> None:
        self._writing_since = time.perf_counter()

    def seconds(self) -> dict[str, float]:
        now = time.perf_counter()
        stages = self._stages | {"write": now - (self._writing_since or now), "total": now - self._started}
        return {name: round(seconds, 4) for name, seconds in stages.items()}


def _verdicts(corpus: Corpus, scores: Scores) -> tuple[list[str | None], list[str]]:
    """What the model says of unlabelled claims, and the verdicts with the labels in place."""
    labels = [LABEL_NAMES.get(value) for value in corpus.label.tolist()]
    pairs = list(zip(labels, scores.verdict.tolist(), strict=True))
    of_unlabelled = [None if label else verdict for label, verdict in pairs]
    return of_unlabelled, [label or verdict for label, verdict in pairs]


def _describe(choice: Choice, corpus: Corpus, scores: Scores, verdicts: Sequence[str]) -> Run:
    program = choice.program
    changes = _changes(corpus, verdicts)
    return {
        "category": corpus.category,
        "number": None,
        "at": datetime.now(UTC).isoformat(timespec="seconds"),
        "model": choice.name,
        "rules": program.text if program else None,
        "weights": [rule.weight for rule in program.rules] if program else [],
        "objective": scores.objective,
        "counts": _counts(corpus, verdicts),
        "changed": len(changes),
        "changes": changes,
        "learned": bool(choice.weights and choice.weights.labels),
        "details": dict(scores.details),
        "versions": {
            "claimeval": version("claimeval-graph"),
            "python": platform.python_version(),
            "numpy": np.__version__,
            "scipy": scipy.__version__,
        },
    }


def _changes(corpus: Corpus, verdicts: Sequence[str]) -> list[VerdictChange]:
    """Reversals first: a first verdict is less news."""
    rows = zip(corpus.keys(CLAIM), corpus.column(CLAIM, "verdict"), verdicts, strict=True)
    changes = [VerdictChange(id=key, before=old, after=new) for key, old, new in rows if old != new]
    return sorted(changes, key=lambda change: (change["before"] is None, change["id"]))


def _counts(corpus: Corpus, verdicts: Sequence[str]) -> Counts:
    return {
        "claims": corpus.count(CLAIM),
        "domains": corpus.count(DOMAIN),
        "pages": corpus.count(WEBPAGE),
        "evidence": corpus.count(EVIDENCE),
        "labelled": int(corpus.labelled.sum()),
        "verdicts": dict(sorted(Counter(verdicts).items())),
    }
