"""Writes a run's results back, and only those that changed.

Pages and passages go first, in batches, under the category's `writing` flag. Claims, domains and the run
follow in one transaction. So after a crash the last run's claims and domains are still whole.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from claimeval import progress
from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, WEBPAGE, Corpus, Floats, Ints, Scores
from claimeval.store.categories import write_fitted
from claimeval.store.locking import open_commit
from claimeval.store.runs import run_properties
from claimeval.store.snapshot import Snapshot
from claimeval.store.statements import quoted, statement
from claimeval.store.store import Row, Transaction

BATCH = 5_000
DECIMALS = 6
UNCHANGED = 1.5e-6
"""A stored number this close to the new one is left alone."""
UNCHANGED_BELOW_DOMAINS = 2e-5
"""The same for pages and passages, nearly all of which a new label moves by a little."""
_COPIES = f"{EVIDENCE}.COPIES"


@dataclass(frozen=True)
class Publication:
    snapshot: Snapshot
    corpus: Corpus
    scores: Scores
    model_verdicts: Sequence[str | None]
    verdicts: Sequence[str]

    def publish(
        self, run: Row, still_locked: Callable[[], object], seconds: Callable[[], Mapping[str, float]]
    ) -> int:
        """Returns the run's number. `seconds` is asked last, so that it can count the writing."""
        store, category = self.snapshot.store, self.snapshot.category
        computed = [f"{kind}.{name}" for kind, columns in self.scores.properties.items() for name in columns]
        computed += [_COPIES] * (self.scores.copies is not None)
        touched = sorted({*computed, *self.snapshot.state.get("computed", ())})
        # Node ids are good only while the lock is held, and a solve may outlast a restart of Neo4j.
        still_locked()
        store.write(statement("publish/begin"), category=category, computed=touched)
        self._write_credibility()
        for kind in (WEBPAGE, EVIDENCE):
            for query, batches in self._property_changes(kind, touched):
                list(store.write_batches(query, batches))
        if _COPIES in touched:
            self._write_copies()
        self._write_atoms()
        changes = [change for kind in (CLAIM, DOMAIN) for change in self._property_changes(kind, touched)]
        changes.append(self._verdict_changes())

        def commit(transaction: Transaction) -> int:
            for query, batches in changes:
                for batch in batches:
                    transaction.run(query, **batch)
            for name, data in self.scores.fitted.items():
                write_fitted(transaction, category, name, data)
            version, properties = self.snapshot.state["version"], run_properties(run)
            return int(
                transaction.run(statement("publish/run"), category=category, run=properties, version=version)[
                    0
                ]["number"]
            )

        still_locked()
        open_commit(store, category)
        number = store.transact(commit)
        timings = run_properties({"seconds": seconds()})
        store.write(
            statement("publish/end"), category=category, number=number, seconds=timings, computed=computed
        )
        return number

    def _write_credibility(self) -> None:
        ids, values = [], []
        for kind in (WEBPAGE, EVIDENCE):
            new = _rounded(self.scores.credibility[kind])
            moved = _moved(
                self.corpus.last.get(kind, np.full(len(new), np.nan)), new, UNCHANGED_BELOW_DOMAINS
            )
            ids.append(self.snapshot.nodes[kind][moved])
            values.append(new[moved])
        # In the store's own order, each batch touches few of its pages.
        nodes, numbers = np.concatenate(ids), np.concatenate(values)
        order = np.argsort(nodes, kind="stable")
        parts = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
        batches = ({"ids": nodes[part].tolist(), "values": _listed(numbers[part])} for part in parts)
        for done, _ in enumerate(
            self.snapshot.store.write_batches(statement("publish/properties", name="credibility"), batches), 1
        ):
            progress.advance("Storing scores", done, len(parts))

    def _property_changes(self, kind: str, touched: Sequence[str]) -> Iterator[tuple[str, list[Row]]]:
        nothing = [None] * self.corpus.count(kind)
        names = [
            name.partition(".")[2] for name in touched if name.startswith(f"{kind}.") and name != _COPIES
        ]
        columns: dict[str, Any] = dict.fromkeys(names, nothing) | dict(self.scores.properties.get(kind, {}))
        if kind == CLAIM:
            columns |= {
                "score": _rounded(self.scores.score),
                "probability": _rounded(self.scores.probability),
            }
        elif kind == DOMAIN:
            columns["credibility"] = _rounded(self.scores.credibility[DOMAIN])
        for name, column in columns.items():
            new = _listed(column)
            rows = [
                row
                for row, pair in enumerate(zip(self.corpus.column(kind, name), new, strict=True))
                if _differ(*pair)
            ]
            query = statement("publish/properties", name=quoted(name))
            yield query, self._batches(kind, rows, "values", new)

    def _verdict_changes(self) -> tuple[str, list[Row]]:
        old = zip(
            self.corpus.column(CLAIM, "model_verdict"), self.corpus.column(CLAIM, "verdict"), strict=True
        )
        new = zip(self.model_verdicts, self.verdicts, strict=True)
        rows = [row for row, (before, after) in enumerate(zip(old, new, strict=True)) if before != after]
        query = statement("publish/verdicts", mark=statement("browser/mark_verdict"))
        return query, self._batches(CLAIM, rows, "verdicts", self.model_verdicts)

    def _batches(self, kind: str, rows: list[int], name: str, values: Sequence[Any]) -> list[Row]:
        parts = (rows[start : start + BATCH] for start in range(0, len(rows), BATCH))
        return [
            {"ids": self.snapshot.nodes[kind][part].tolist(), name: [values[row] for row in part]}
            for part in parts
        ]

    def _write_copies(self) -> None:
        store, nodes = self.snapshot.store, self.snapshot.nodes[EVIDENCE]
        old = set(
            zip(
                *store.read(statement("publish/read_copies"), category=self.snapshot.category)[0].values(),
                strict=True,
            )
        )
        new = set(zip(*(nodes[rows].tolist() for rows in self.scores.copies or ()), strict=True))
        for name, pairs in (("remove_copies", sorted(old - new)), ("add_copies", sorted(new - old))):
            for start in range(0, len(pairs), BATCH):
                store.write(statement(f"publish/{name}"), pairs=pairs[start : start + BATCH])

    def _write_atoms(self) -> None:
        store, category, atoms = self.snapshot.store, self.snapshot.category, self.scores.atoms
        while store.write(statement("publish/remove_atoms"), category=category, limit=BATCH)[0]["removed"]:
            pass
        for start in range(0, len(atoms), BATCH):
            store.write(statement("publish/add_atoms"), category=category, atoms=atoms[start : start + BATCH])


def _rounded(values: Floats) -> Floats:
    """Without the solver's noise, so that a tie is stored as 0.5. Adding 0 clears the sign of -0."""
    return values.round(DECIMALS) + 0.0


def _moved(old: Floats, new: Floats, tolerance: float) -> Ints:
    return np.flatnonzero((np.abs(old - new) > tolerance) | (np.isnan(old) != np.isnan(new)))


def _differ(old: Any, new: Any) -> bool:
    if isinstance(old, float) and isinstance(new, float) and new not in (0.0, 1.0):
        return abs(old - new) > UNCHANGED
    return bool(old != new)


def _listed(column: Floats | Sequence[Any]) -> list[Any]:
    """As plain Python values, with None for NaN."""
    if not isinstance(column, np.ndarray):
        return [None if value != value else value for value in column]
    return list((np.where(column != column, None, column) if (column != column).any() else column).tolist())  # type: ignore[call-overload]
