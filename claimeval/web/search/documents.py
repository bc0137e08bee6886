"""A folder of the user's own documents, searched with no network."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from claimeval import progress
from claimeval.errors import InputError
from claimeval.settings import Settings
from claimeval.text.passages import Index, select
from claimeval.web.extract import Page, fingerprint, now, one_line, read_page
from claimeval.web.outcomes import WebError
from claimeval.web.pacing import Halt
from claimeval.web.search.provider import Query, Result, require
from claimeval.web.settings import WebSettings

MAX_FILE_BYTES = 100_000_000
TYPES = {
    ".htm": "text/html",
    ".html": "text/html",
    ".md": "text/plain",
    ".pdf": "application/pdf",
    ".txt": "text/plain",
}


class Documents:
    """Each file is a source, named by its path within the folder."""

    page_size = None

    def __init__(self, name: str, settings: WebSettings, halt: Halt) -> None:
        require(settings.documents, name, "DOCUMENTS to a folder")
        self.name = name
        self._pages = list(_read_folder(Path(str(settings.documents)).expanduser()))
        self._index = Index([" ".join([page.title, *page.paragraphs]) for page in self._pages])

    def replies(self, query: Query) -> Iterator[list[Result]]:
        ranked = self._index.ranked(query.text, query.language)
        for start in range(0, len(ranked), query.count):
            yield [_result(self._pages[row], query) for row in ranked[start : start + query.count]]


def _result(page: Page, query: Query) -> Result:
    best = select(query.text, [page.paragraphs], query.language)
    snippet = best[0].text if best else ""
    return Result(page.url, page.title, snippet, page.date, read=partial(replace, page, fetched_at=now()))


def _read_folder(folder: Path) -> Iterator[Page]:
    if not folder.is_dir():
        raise InputError(f"The documents folder {folder} is not a folder.")
    visible = (path for path in folder.rglob("*") if "/." not in f"/{path.relative_to(folder).as_posix()}")
    paths = sorted(path for path in visible if path.is_file())
    readable = [path for path in paths if path.suffix.lower() in TYPES]
    if not readable:
        raise InputError(f"{folder} holds no {', '.join(TYPES)} file.")
    if others := sorted({path.suffix.lower() or path.name for path in paths} - TYPES.keys()):
        progress.note(f"Skipped the documents of other types: {', '.join(others[:10])}.")
    cache = Settings.load().cache / "documents"
    cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    for done, path in enumerate(readable, start=1):
        name = one_line(path.relative_to(folder).as_posix())
        try:
            yield replace(_read_file(path, cache), url=name)
        except (WebError, OSError) as error:
            progress.note(f"Skipped {name}: {error}.")
        progress.advance("Reading documents", done, len(readable))


def _read_file(path: Path, cache: Path) -> Page:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise WebError(f"it is larger than {MAX_FILE_BYTES:,} bytes")
    body, kind = path.read_bytes(), TYPES[path.suffix.lower()]
    kept = cache / f"{fingerprint(body)}{path.suffix.lower()}.json"
    with suppress(OSError, ValueError):
        return Page(**json.loads(kept.read_bytes()))
    page = read_page("", body, kind)
    kept.write_text(json.dumps(asdict(page)))
    return page
