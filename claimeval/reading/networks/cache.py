"""Keeps a model's results on disk, so that nothing is worked out twice and interrupted work resumes.

diskcache would be as fast, but it may unpickle what it reads (CVE-2025-69872) and has no fix.
"""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import compress
from pathlib import Path
from time import monotonic
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from claimeval import progress
from claimeval.errors import UnavailableError

Pair = tuple[str, str]
"""A claim and a passage."""
Input = TypeVar("Input", str, Pair)
T = TypeVar("T")
Results = NDArray[np.float32]

LOOKUP_KEYS = 900
CHUNK_CHARACTERS = 20_000
"""How much text is worked through between saves."""
TIMED_CHUNKS = 3
LONG_SECONDS = 90


def digest(item: str | Pair) -> bytes:
    text = item if isinstance(item, str) else "\0".join(item)
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()


def remembered(
    path: Path,
    inputs: Sequence[Input],
    compute: Callable[[list[Input]], Results],
    task: str,
    chunk_characters: int = CHUNK_CHARACTERS,
    announce: Callable[[int], None] | None = None,
) -> Results:
    """A row for each of one or more inputs. `compute` sees only new ones, in groups of like length.

    The file holds hashes and numbers, never text. Results are rounded to 16 bits the first time too.
    A row with NaN is a failure, and is not kept. `announce` hears how many inputs are new, if any are.
    """
    keys = [digest(item) for item in inputs]
    wanted = dict(zip(keys, inputs, strict=True))
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            # Waiting for the disk would cost more than the results that a power cut can lose.
            database.execute("PRAGMA synchronous = OFF")
            database.execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB)")
            found = _look_up(database, sorted(wanted))
            missing = {key: item for key, item in wanted.items() if key not in found}
            if announce and missing:
                announce(len(missing))
            for chunk in reported(_chunks(missing, chunk_characters), task):
                rows = compute([missing[key] for key in chunk]).astype(np.float16)
                fresh = {key: row.tobytes() for key, row in zip(chunk, rows, strict=True)}
                with database:
                    good = compress(fresh.items(), np.isfinite(rows.reshape(len(rows), -1).max(axis=1)))
                    database.executemany("INSERT OR IGNORE INTO results VALUES (?, ?)", good)
                found |= fresh
    except sqlite3.Error as error:
        raise UnavailableError(f"The cache {path} failed: {error}. It is safe to delete.") from error
    values = np.frombuffer(b"".join(found[key] for key in keys), dtype=np.float16)
    return values.reshape(len(keys), -1).astype(np.float32)


def reported(chunks: Sequence[list[T]], task: str) -> Iterator[list[T]]:
    """The chunks, with progress between them and, for long work, one early word of how long it will take."""
    if len(chunks) < 2:
        yield from chunks
        return
    done, total = 0, sum(map(len, chunks))
    started = monotonic()
    for number, chunk in enumerate(chunks):
        progress.advance(task, done, total)
        if number == 1:  # The first chunk's time includes loading the model.
            started = monotonic()
        elif number == 1 + TIMED_CHUNKS:
            _warn_if_long(task, (monotonic() - started) / TIMED_CHUNKS * (len(chunks) - number))
        yield chunk
        done += len(chunk)
    progress.advance(task, total, total)


def _warn_if_long(task: str, seconds: float) -> None:
    if seconds >= LONG_SECONDS:
        minutes = round(seconds / 60)
        left = f"{minutes} minutes" if minutes < 120 else f"{round(minutes / 60):,} hours"
        progress.note(f"{task} will take about {left}. If you interrupt it, it resumes where it stopped.")


def _look_up(database: sqlite3.Connection, keys: Sequence[bytes]) -> dict[bytes, bytes]:
    found: dict[bytes, bytes] = {}
    for start in range(0, len(keys), LOOKUP_KEYS):
        part = keys[start : start + LOOKUP_KEYS]
        blanks = ",".join("?" * len(part))
        found.update(database.execute(f"SELECT key, value FROM results WHERE key IN ({blanks})", part))
    return found


def _chunks(inputs: Mapping[bytes, Input], size: int) -> list[list[bytes]]:
    """The keys, shortest input first, in groups of about `size` characters."""
    sizes = {key: len(item if isinstance(item, str) else "".join(item)) for key, item in inputs.items()}
    chunks: dict[int, list[bytes]] = {}
    characters = 0
    for key in sorted(sizes, key=lambda key: (sizes[key], key)):
        chunks.setdefault(characters // size, []).append(key)
        characters += sizes[key]
    return list(chunks.values())
