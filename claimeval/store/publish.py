"""Writes a run's results back, and only those that changed.

Pages and passages go first, in batches, under the category's `writing` flag. Claims, domains and the run
follow in one transaction. So after a crash the last run's claims and domains are still whole.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from claimeval import progress
from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, WEBPAGE, Corpus, Floats, Ints, Mask, Scores
from claimeval.store.categories import write_fitted
from claimeval.store.locking import open_commit
from claimeval.store.runs import Run, run_properties
from claimeval.store.snapshot import Snapshot
from claimeval.store.statements import quoted, statement
from claimeval.store.store import THREADS, Row, Transaction

BATCH = 5_000
KEPT_CHANGES = 1_000
"""A stored run lists at most this many changed verdicts."""
DECIMALS = 6
UNCHANGED = 1.5e-6
"""A stored number this close to the new one is left alone."""
UNCHANGED_BELOW_DOMAINS = 2e-5
"""The same for pages and passages, nearly all of which a new label moves by a little."""
_COPIES = f"{EVIDENCE}.COPIES"

Values = Floats | Sequence[Any]


@dataclass(frozen=True)
class _Update:
    """A statement, with the nodes that it changes and a column of values for each of its parameters."""

    query: str
    nodes: Ints
    columns: Mapping[str, Values]

    def batches(self) -> Iterator[Row]:
        """Of even size, to keep the threads equally busy. In id order, each touches few of Neo4j's pages."""
        order = np.argsort(self.nodes, kind="stable")
        for rows in np.array_split(order, self.batch_count) if len(order) else ():
            columns = {name: _plain(_taken(column, rows)) for name, column in self.columns.items()}
            yield {"ids": self.nodes[rows].tolist(), **columns}

    @property
    def batch_count(self) -> int:
        return min(len(self.nodes), THREADS * -(-len(self.nodes) // (THREADS * BATCH)))


@dataclass(frozen=True)
class Publication:
    snapshot: Snapshot
    corpus: Corpus
    scores: Scores
    model_verdicts: Sequence[str | None]
    verdicts: Sequence[str]

    def publish(
        self, run: Run, still_locked: Callable[[], object], seconds: Callable[[], Mapping[str, float]]
    ) -> int:
        """Returns the run's number. `seconds` is asked last, so that it can count the writing."""
        store, category = self.snapshot.store, self.snapshot.category
        computed = [f"{kind}.{name}" for kind, columns in self.scores.properties.items() for name in columns]
        computed += [_COPIES] * (self.scores.copies is not None)
        touched = sorted({*computed, *self.snapshot.state.get("computed", ())})
        # Node ids are good only while the lock is held, and a solve may outlast a restart of Neo4j.
        still_locked()
        progress.finishing()
        store.write(statement("publish/begin"), category=category, computed=touched)
        for update in (
            self._credibility(),
            *(self._properties(kind, touched) for kind in (WEBPAGE, EVIDENCE)),
        ):
            for done, _ in enumerate(store.write_batches(update.query, update.batches()), 1):
                progress.advance("Storing scores", done, update.batch_count)
        if _COPIES in touched:
            self._write_copies()
        self._write_atoms()
        together = [self._properties(CLAIM, touched), self._properties(DOMAIN, touched), self._verdicts()]

        def commit(transaction: Transaction) -> int:
            for update in together:
                for batch in update.batches():
                    transaction.run(update.query, **batch)
            if f"{DOMAIN}.follows" in touched:
                transaction.run(statement("publish/follows"), category=category)
            for name, data in self.scores.fitted.items():
                write_fitted(transaction, category, name, data)
            kept = run_properties({**run, "changes": run["changes"][:KEPT_CHANGES]})
            parameters = {"run": kept, "version": self.snapshot.state["version"]}
            return int(
                transaction.run(statement("publish/run"), category=category, **parameters)[0]["number"]
            )

        still_locked()
        open_commit(store, category)
        number = store.transact(commit)
        timings = run_properties({"seconds": seconds()})
        store.write(
            statement("publish/end"), category=category, number=number, seconds=timings, computed=computed
        )
        return number

    def _credibility(self) -> _Update:
        """Of pages and passages."""
        nodes, values = [], []
        for kind in (WEBPAGE, EVIDENCE):
            new = _rounded(self.scores.credibility[kind])
            moved = _moved(self.corpus.last.get(kind, np.nan), new, UNCHANGED_BELOW_DOMAINS)
            nodes.append(self.snapshot.nodes[kind][moved])
            values.append(new[moved])
        return _setting(np.concatenate(nodes), {"credibility": np.concatenate(values)})

    def _properties(self, kind: str, touched: Sequence[str]) -> _Update:
        """Sets each property that changed anywhere, on each node on which any changed."""
        count, scores = self.corpus.count(kind), self.scores
        names = [
            name.partition(".")[2] for name in touched if name.startswith(f"{kind}.") and name != _COPIES
        ]
        given = scores.properties.get(kind, {})
        columns: dict[str, Values] = {
            name: given[name] if name in given else [None] * count for name in names
        }
        if kind == CLAIM:
            columns |= {"score": _rounded(scores.score), "probability": _rounded(scores.probability)}
        elif kind == DOMAIN:
            columns["credibility"] = _rounded(scores.credibility[DOMAIN])
        # A property that no earlier run wrote need not be read.
        fresh = {name for name in names if f"{kind}.{name}" not in self.snapshot.state.get("computed", ())}
        changed = {
            name: _changed([None] * count if name in fresh else self.corpus.column(kind, name), new)
            for name, new in columns.items()
        }
        rows = np.flatnonzero(np.logical_or.reduce(list(changed.values())))
        columns = {name: _taken(column, rows) for name, column in columns.items() if changed[name].any()}
        return _setting(self.snapshot.nodes[kind][rows], columns)

    def _verdicts(self) -> _Update:
        of_model = _changed(self.corpus.column(CLAIM, "model_verdict"), self.model_verdicts)
        rows = np.flatnonzero(of_model | _changed(self.corpus.column(CLAIM, "verdict"), self.verdicts))
        query = statement("publish/verdicts", mark=statement("browser/mark_verdict"))
        return _Update(
            query, self.snapshot.nodes[CLAIM][rows], {"verdicts": _taken(self.model_verdicts, rows)}
        )

    def _write_copies(self) -> None:
        store, nodes = self.snapshot.store, self.snapshot.nodes[EVIDENCE]
        stored = store.read(statement("publish/read_copies"), category=self.snapshot.category)[0]
        old = set(zip(stored["copies"], stored["originals"], strict=True))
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


def _setting(nodes: Ints, properties: Mapping[str, Values]) -> _Update:
    assignments = ", ".join(f"n.{quoted(name)} = $values{place}[i]" for place, name in enumerate(properties))
    columns = {f"values{place}": column for place, column in enumerate(properties.values())}
    return _Update(statement("publish/properties", assignments=assignments), nodes, columns)


def _rounded(values: Floats) -> Floats:
    """Without the solver's noise, so that a tie is stored as 0.5. Adding 0 clears the sign of -0."""
    return values.round(DECIMALS) + 0.0


def _moved(old: Floats | float, new: Floats, tolerance: float) -> Mask:
    return (np.abs(old - new) > tolerance) | (np.isnan(old) != np.isnan(new))


def _changed(old: Sequence[Any], new: Values) -> Mask:
    """A number that is now exactly 0 or 1 is always written, since a label may have made it so."""
    if isinstance(new, np.ndarray) and new.dtype == float and set(map(type, old)) <= {float, type(None)}:
        before = np.array(old, dtype=float)
        return _moved(before, new, UNCHANGED) | (np.isin(new, (0, 1)) & (before != new))
    return np.array([a != b for a, b in zip(old, _plain(new), strict=True)], dtype=bool)


def _taken(column: Values, rows: Ints) -> Values:
    return column[rows] if isinstance(column, np.ndarray) else [column[row] for row in rows.tolist()]


def _plain(column: Values) -> list[Any]:
    """As Python values, with None for NaN."""
    if not isinstance(column, np.ndarray):
        return [None if value != value else value for value in column]
    values = column.tolist()
    return _plain(values) if (column != column).any() else values
