"""A folder of the user's own documents, searched with no network."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from claimeval import progress
from claimeval.errors import InputError
from claimeval.gathering.extract import Page, fingerprint, now, one_line, read_page
from claimeval.gathering.outcomes import WebError
from claimeval.gathering.pacing import Halt
from claimeval.gathering.search.provider import Query, Result
from claimeval.gathering.settings import WebSettings
from claimeval.reading.passages import Index, select
from claimeval.settings import Settings

MAX_FILE_BYTES = 100_000_000
TYPES = {
    ".htm": "text/html",
    ".html": "text/html",
    ".md": "text/plain",
    ".pdf": "application/pdf",
    ".txt": "text/plain",
}


class Folder:
    """The visible files under a folder, by their paths within it."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser()
        if not self.path.is_dir():
            raise InputError(f"The documents folder {path} is not a folder.")
        names = sorted(file.relative_to(self.path) for file in self.path.rglob("*") if file.is_file())
        visible = [name for name in names if not any(part.startswith(".") for part in name.parts)]
        self.readable = [name for name in visible if name.suffix.lower() in TYPES]
        self.other_types = sorted({name.suffix.lower() or name.name for name in visible} - TYPES.keys())
        if not self.readable:
            raise InputError(f"{path} holds no {', '.join(TYPES)} file.")

    def stamp(self) -> str:
        """Changes when a document is added, edited or removed."""
        states = {name.as_posix(): (self.path / name).stat() for name in self.readable}
        listing = [(name, state.st_size, state.st_mtime_ns) for name, state in states.items()]
        return fingerprint(ascii(listing).encode())[:16]

    def pages(self) -> Iterator[Page]:
        if self.other_types:
            progress.note(f"Skipped the documents of other types: {', '.join(self.other_types[:10])}.")
        cache = Settings.load().cache / "documents"
        cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        for done, path in enumerate(self.readable, start=1):
            name = one_line(path.as_posix())
            try:
                yield replace(_read_file(self.path / path, cache), url=name)
            except (WebError, OSError) as error:
                progress.note(f"Skipped {name}: {error}.")
            progress.advance("Reading documents", done, len(self.readable))


class Documents:
    """Each file is a source, named by its path within the folder."""

    page_size = None

    def __init__(self, name: str, settings: WebSettings, halt: Halt) -> None:
        self.name = name
        self._pages = list(Folder(Path(str(settings.documents))).pages())
        self._index = Index([" ".join([page.title, *page.paragraphs]) for page in self._pages])

    def replies(self, query: Query) -> Iterator[list[Result]]:
        if not self._pages:
            raise WebError(f"{self.name}: no file in the folder could be read")
        ranked = self._index.ranked(query.text, query.language)
        for start in range(0, len(ranked), query.count):
            yield [_result(self._pages[row], query) for row in ranked[start : start + query.count]]


def _result(page: Page, query: Query) -> Result:
    best = select(query.text, [page.paragraphs], query.language) if query.snippets_only else []
    snippet = best[0].text if best else ""
    return Result(page.url, page.title, snippet, page.date, read=partial(replace, page, fetched_at=now()))


def _read_file(path: Path, cache: Path) -> Page:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise WebError(f"it is larger than {MAX_FILE_BYTES:,} bytes")
    body, kind = path.read_bytes(), TYPES[path.suffix.lower()]
    kept = cache / f"{fingerprint(body)}{path.suffix.lower()}.json"
    with suppress(OSError, ValueError):
        return Page(**json.loads(kept.read_bytes()))
    page = read_page("", body, kind)
    with suppress(OSError):
        kept.write_text(json.dumps(asdict(page)))
    return page
