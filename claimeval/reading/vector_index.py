"""A file of embeddings, each under a number, that is searched without being loaded."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from claimeval import progress
from claimeval.reading.embeddings import embed

BATCH = 2_000
MOST_STALE_SHARE = 0.1


class VectorIndex:
    """Records are only appended, so an interrupted update resumes.

    A search may return the number of a text that has since been changed or deleted.
    """

    def __init__(self, path: Path, model: str, dimensions: int) -> None:
        self._path, self._model = path, model
        self._record = np.dtype([("key", "<i8"), ("digest", "<i8"), ("vector", "<f4", (dimensions,))])

    def nearest(self, vector: NDArray[np.float32], count: int) -> list[int]:
        """The numbers of the texts that are closest in meaning, in no order."""
        records = self._records()
        cosines = records["vector"] @ vector
        rows = np.argpartition(-cosines, count)[:count] if len(records) > count else slice(None)
        return records["key"][rows].tolist()

    def update(self, keys: Sequence[int], texts: Sequence[str], most: int | None = None) -> bool:
        """Add up to `most` of the texts that are new or changed. Returns whether the index now has all."""
        digests = (zlib.crc32(text.encode(errors="replace")) for text in texts)
        wanted = dict(zip(zip(keys, digests, strict=True), texts, strict=True))
        records = self._records()
        held = list(zip(records["key"].tolist(), records["digest"].tolist(), strict=True))
        current = {pair: row for row, pair in enumerate(held) if pair in wanted}
        if len(current) < (1 - MOST_STALE_SHARE) * len(held):
            with self._lock():
                draft = self._path.with_suffix(".draft")
                records[list(current.values())].tofile(draft)
                draft.replace(self._path)
        missing = [pair for pair in wanted if pair not in current]
        chosen = missing[:most]
        for start in range(0, len(chosen), BATCH):
            pairs = chosen[start : start + BATCH]
            batch = np.zeros(len(pairs), self._record)
            batch["key"], batch["digest"] = np.transpose(pairs)
            with progress.listening(progress.Listener()):
                batch["vector"] = embed([wanted[pair] for pair in pairs], self._model)
            with self._lock(), self._path.open("ab") as file:
                # A writer that was killed may have left a part of a record.
                file.truncate(self._count() * self._record.itemsize)
                file.write(batch.tobytes())
            progress.advance("Indexing claims", start + len(pairs), len(chosen))
        return len(chosen) == len(missing)

    def _lock(self) -> FileLock:
        return FileLock(self._path.with_suffix(".lock"))

    def _count(self) -> int:
        return self._path.stat().st_size // self._record.itemsize if self._path.exists() else 0

    def _records(self) -> NDArray[np.void]:
        count = self._count()
        return np.memmap(self._path, self._record, "r", shape=count) if count else np.zeros(0, self._record)
