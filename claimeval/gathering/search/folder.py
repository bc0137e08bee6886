"""The files of a documents folder, and a lasting full-text index of them in SQLite."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import astuple
from importlib.metadata import version
from pathlib import Path
from stat import S_ISDIR, S_ISREG
from typing import Any

from filelock import FileLock

from claimeval import progress
from claimeval.errors import InputError, UnavailableError
from claimeval.gathering.fetch import Page, fingerprint
from claimeval.reading.documents import SUFFIXES, file_bytes, read_document
from claimeval.reading.documents.document import Block, Document, Review, UnreadableError, WallError, one_line
from claimeval.reading.language import content_stems, language_of, stems, tokens
from claimeval.settings import Settings

FORMAT = 2
"""Raise it when files are read or split into words differently, so that indexes are built again."""
OPENING_CHARACTERS = 600
FILES_PER_COMMIT = 200
NAMED_PROBLEMS = 20

# Words are split and stemmed before they are stored; the `ascii` tokenizer leaves other scripts whole.
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS files (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name BLOB UNIQUE, state TEXT, hash TEXT, problem TEXT, wall INTEGER, opening TEXT
    );
    CREATE TABLE IF NOT EXISTS documents (id INTEGER PRIMARY KEY, json TEXT);
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(stems, tokenize = ascii);
    CREATE TABLE IF NOT EXISTS folder (stamp TEXT);
    CREATE INDEX IF NOT EXISTS problems ON files (problem);
"""


class Folder:
    """A listing of the visible files under a folder. A single file counts as a folder too."""

    def __init__(self, path: Path) -> None:
        path = path.expanduser().absolute()
        if not path.exists():
            raise InputError(f"The documents folder {path} does not exist.")
        self.path = path if path.is_dir() else path.parent
        self.source = path
        self.states: dict[str, str] = {}
        """The size and times of each file of a known type, by its path within the folder."""
        self.other_types: set[str] = set()
        for name, state in _files(str(path), "") if path.is_dir() else [(path.name, path.stat())]:
            if name.lower().endswith(SUFFIXES):
                self.states[name] = f"{state.st_size} {state.st_mtime_ns} {state.st_ctime_ns}"
            else:
                self.other_types.add(Path(name).suffix.lower() or Path(name).name)
        if not self.states:
            raise InputError(f"{path} holds no {', '.join(SUFFIXES)} file.")
        self.names = sorted(self.states)
        listing = "\n".join(f"{name} {self.states[name]}" for name in self.names)
        self.stamp = fingerprint(os.fsencode(listing))[:16]
        """Changes when a document is added, edited or removed."""


def _files(path: str, prefix: str) -> Iterator[tuple[str, os.stat_result]]:
    """Yield each visible file under a folder, by its path within it."""
    try:
        entries = list(os.scandir(path))
    except OSError as error:
        progress.note(f"Skipped the folder {one_line(path)}: {error.strerror}.")
        return
    # Word and Excel keep a file that starts with ~$ beside one that is open.
    for entry in (entry for entry in entries if not entry.name.startswith((".", "~$"))):
        if entry.is_dir(follow_symlinks=False):
            yield from _files(entry.path, f"{prefix}{entry.name}/")
            continue
        try:
            state = entry.stat()
        except OSError as error:
            progress.note(f"Skipped {one_line(prefix + entry.name)}: {error.strerror}.")
            continue
        if S_ISREG(state.st_mode):
            yield prefix + entry.name, state
        elif S_ISDIR(state.st_mode):
            progress.note(f"Skipped {one_line(prefix + entry.name)}: links to folders are not followed.")


def index_folder() -> Path:
    return Settings.load().cache / "documents"


class FolderIndex:
    """A folder's index, which threads may share. Opening it reads the files that have changed."""

    def __init__(self, folder: Folder) -> None:
        cache = index_folder()
        cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        name = fingerprint(os.fsencode(f"{FORMAT} {version('claimeval-graph')} {folder.source}"))[:32]
        self._file, self._folder = cache / f"{name}.sqlite", folder
        with progress.waiting("Waiting for another process that is reading the same documents."):
            lock = FileLock(cache / f"{name}.lock").acquire()
        with lock:
            try:
                problems = self._update()
            except sqlite3.OperationalError as error:
                raise UnavailableError(
                    f"The index of the documents, in {cache}, cannot be written: {error}."
                ) from error
            except sqlite3.DatabaseError:
                # It only repeats the files, so a damaged one is built again.
                self._file.unlink(missing_ok=True)
                problems = self._update()
        self.size = len(folder.names) - len(problems)
        self.has_walls = any(wall for _, _, wall in problems)
        """Whether some files are unread only because they say nothing, as a saved "not found" page."""
        if folder.other_types:
            progress.note(
                f"Skipped the documents of other types: {', '.join(sorted(folder.other_types)[:10])}."
            )
        for file, problem, _ in problems[:NAMED_PROBLEMS]:
            progress.note(f"Skipped {_shown(file)}: {problem}.")
        if len(problems) > NAMED_PROBLEMS:
            progress.note(f"Skipped {len(problems) - NAMED_PROBLEMS:,} more documents that cannot be read.")

    def matching(self, text: str, language: str, limit: int) -> list[int]:
        """Return the ids of the documents that share a word with the text, the best first by BM25."""
        terms = " OR ".join(f'"{stem}"' for stem in content_stems(text, language))
        query = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rank, rowid LIMIT ?"
        with self._connect() as index:
            return [row for (row,) in index.execute(query, [terms, limit])] if terms else []

    def openings(self) -> dict[int, str]:
        """Return each document's title and first words, by its id."""
        with self._connect() as index:
            return dict(index.execute("SELECT id, opening FROM files WHERE problem IS NULL ORDER BY name"))

    def pages(self, ids: list[int]) -> list[Page]:
        query = "SELECT name, json, hash FROM files JOIN documents USING (id) WHERE id = ?"
        with self._connect() as index:
            rows = [row for key in ids for row in index.execute(query, [key])]
        return [Page(_shown(name), _document(*json.loads(stored)), digest) for name, stored, digest in rows]

    def _connect(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self._file, timeout=600))

    def _update(self) -> list[tuple[bytes, str, int]]:
        """Update the index. Return each unreadable file, the reason, and whether it is a `WallError`."""
        with self._connect() as index:
            index.executescript(_SCHEMA)
            if index.execute("SELECT stamp FROM folder").fetchall() != [(self._folder.stamp,)]:
                # The stamp goes first and comes back last, so an update that is killed is taken up again.
                index.execute("DELETE FROM folder")
                self._read_changes(index)
                index.execute("INSERT INTO folder VALUES (?)", [self._folder.stamp])
                index.commit()
            return sorted(index.execute("SELECT name, problem, wall FROM files WHERE problem > ''"))

    def _read_changes(self, index: sqlite3.Connection) -> None:
        states, current = self._folder.states, set()
        for key, name, state in index.execute("SELECT id, name, state FROM files").fetchall():
            if states.get(os.fsdecode(name)) == state:
                current.add(os.fsdecode(name))
            else:
                for table in ("files", "documents", "words"):
                    index.execute(f"DELETE FROM {table} WHERE rowid = ?", [key])
        changed = [name for name in self._folder.names if name not in current]
        for done, name in enumerate(changed, start=1):
            self._add(index, name)
            if done % FILES_PER_COMMIT == 0:
                index.commit()
            progress.advance("Reading documents", done, len(changed))

    def _add(self, index: sqlite3.Connection, name: str) -> None:
        insert, known = (
            "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            [os.fsencode(name), self._folder.states[name]],
        )
        try:
            body = file_bytes(self._folder.path / name)
            document = read_document(body, f".{name.rpartition('.')[2]}")
        except UnreadableError as error:
            index.execute(insert, [*known, None, str(error), isinstance(error, WallError), None])
            return
        parts = [document.title, *(review.claim for review in document.reviews)]
        text = " ".join([*parts, *(block.text for block in document.blocks)]).strip()
        key = index.execute(
            insert, [*known, fingerprint(body), None, False, text[:OPENING_CHARACTERS]]
        ).lastrowid
        blocks = [list(vars(block).values()) for block in document.blocks]
        stored = json.dumps([blocks, document.title, document.date, list(map(astuple, document.reviews))])
        index.execute("INSERT INTO documents VALUES (?, ?)", [key, stored])
        words = " ".join(stems(tokens(text), language_of(text)))
        index.execute("INSERT INTO words (rowid, stems) VALUES (?, ?)", [key, words])


def _shown(name: bytes) -> str:
    return one_line(os.fsdecode(name))


def _document(blocks: list[list[Any]], title: str, date: str | None, reviews: list[list[str]]) -> Document:
    return Document(
        tuple(Block(*block) for block in blocks), title, date, tuple(Review(*each) for each in reviews)
    )
