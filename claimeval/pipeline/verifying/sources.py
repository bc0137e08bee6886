"""The sources of a verification: those given, those that a text cites, and those found by search."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from claimeval import progress
from claimeval.errors import ClaimEvalError, InputError, LimitError
from claimeval.reading.claims.layout import Citation
from claimeval.reading.documents import MAX_TEXT_BYTES, SUFFIXES, plain_text, read_document
from claimeval.reading.documents.document import Document, UnreadableError, one_line
from claimeval.reading.documents.text import read_text
from claimeval.reading.language import content_stems, stems, tokens
from claimeval.sources import locate

MAX_SOURCES = 2_000
MAX_LINKS = 100
SOURCES_PER_CLAIM = 10

Given = str | Path | Mapping[str, Any]
"""A document's text; a file or a folder; or a mapping with `text` or `data`, and any of `_DESCRIPTIONS`."""
_DESCRIPTIONS = ("name", "url", "title", "date")


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    """The name that the report shows."""
    address: str
    """The URL or file name under which a category stores it."""
    document: Document | None = None
    problem: str | None = None
    """Why it has no document."""
    text: str | None = None
    """The characters of a plain text, into which a quote's offsets point."""

    @property
    def url(self) -> str | None:
        return self.address if re.match(r"https?://", self.address) else None


@dataclass(frozen=True, eq=False)
class _Entry:
    """A given source that is not read yet."""

    name: str
    content: str | bytes | Path
    address: str | None = None
    """None if its name serves."""
    title: str | None = None
    date: str | None = None


class GivenSources:
    """The sources in `against`, read once. `own_file` holds the text to check, so it is never a source."""

    def __init__(self, against: Sequence[Given], own_file: Path | None = None) -> None:
        entries = [entry for number, given in enumerate(against, 1) for entry in _entries(given, number)]
        if len(entries) > MAX_SOURCES:
            raise LimitError(
                f"There are {len(entries):,} sources, and the limit is {MAX_SOURCES:,}. For a larger folder, "
                "use `check --documents`, which keeps an index."
            )
        # A file that is given twice, as by itself and in its folder, is one source.
        keys = [entry.content.resolve() if isinstance(entry.content, Path) else entry for entry in entries]
        distinct = dict(zip(keys, entries, strict=True))
        if own_file and distinct.pop(own_file.resolve(), None):
            progress.note(f"{one_line(own_file.name)} is the text itself, so it is not used as a source.")
        self.all = list(_read_all(distinct.values()))
        self.readable = [source for source in self.all if source.document]
        # A folder's files have no order that a text could know, so numbers in brackets cannot mean them.
        by_key = dict(zip(distinct, self.all, strict=True))
        ordered = by_key.keys() >= set(keys) and not any(map(_is_folder, against))
        self._by_number = {str(number): by_key[key] for number, key in enumerate(keys, 1)} if ordered else {}
        self._indexes: dict[str, Any] = {}

    def about(self, claim: str, language: str) -> list[Source]:
        """The sources to read for a claim: all, or where there are many, those with most of its words."""
        if len(self.readable) <= SOURCES_PER_CLAIM:
            return self.readable
        if not (words := content_stems(claim, language)):
            return []
        scores = self._index(language).get_scores(words)
        return [
            self.readable[row]
            for row in np.argsort(-scores, kind="stable")[:SOURCES_PER_CLAIM]
            if scores[row]
        ]

    def cited(self, citation: Citation) -> Source | None:
        """The source that a citation names: by its address, name or title, or else by its number."""
        if citation.url and (source := self._by_page.get(page_of(citation.url))):
            return source
        if citation.target:
            said = re.sub(r"[?#]\S*", "", citation.target).casefold()
            for label, source in self._labels:
                if label in said and re.search(rf"(?<![\w.-]){re.escape(label)}(?![\w-])", said):
                    return source
        # A reference that names some other page or file does not mean the source in that place.
        if citation.url or any(suffix in (citation.target or "").lower() for suffix in SUFFIXES):
            return None
        return self._by_number.get(citation.mark.strip("[]").lstrip("0"))

    @cached_property
    def _by_page(self) -> dict[str, Source]:
        return {page_of(source.url): source for source in self.all if source.url}

    @cached_property
    def _labels(self) -> list[tuple[str, Source]]:
        """What a reference may call each source, the longest first."""
        labels = [(source.name, source) for source in self.all if source.name != source.url]
        labels += [(Path(name).name, source) for name, source in labels if "/" in name and not source.url]
        labels += [(s.document.title, s) for s in self.readable if s.document and len(s.document.title) > 15]
        counts = Counter(label for label, _ in labels)
        unique = [
            (label.casefold(), source) for label, source in labels if counts[label] == 1 and len(label) > 3
        ]
        return sorted(unique, key=lambda pair: -len(pair[0]))

    def _index(self, language: str) -> Any:
        if language not in self._indexes:
            import bm25s

            documents = [source.document for source in self.readable if source.document]
            texts = (" ".join([each.title, *(block.text for block in each.blocks)]) for each in documents)
            self._indexes[language] = index = bm25s.BM25()
            index.index([stems(tokens(text), language) or [""] for text in texts], show_progress=False)
        return self._indexes[language]


def cited_sources(
    citations: Sequence[Citation], given: GivenSources | None, links: bool
) -> dict[str, Source]:
    """The source that each mark, such as [1], names. One that is missing or unreadable has a `problem`."""
    by_mark = {citation.mark: citation for citation in citations}
    known = {mark: given.cited(citation) if given else None for mark, citation in by_mark.items()}
    urls = {citation.url: None for mark, citation in by_mark.items() if citation.url and not known[mark]}
    linked, cited = _linked_sources(list(urls)[:MAX_LINKS]) if links else {}, {}
    unfetched = f"only the first {MAX_LINKS} links are fetched" if links else "links are not fetched"
    for mark, citation in by_mark.items():
        name = citation.url or citation.target or mark
        why = unfetched if citation.url else "the text cites it, but it is not among the sources"
        cited[mark] = known[mark] or linked.get(name) or Source(name, name, problem=why)
    return cited


def _linked_sources(urls: Sequence[str]) -> dict[str, Source]:
    """The pages that a text links to, fetched as any gathered page is."""
    if not urls:
        return {}
    from claimeval.gathering.fetch import Fetcher
    from claimeval.gathering.session import Session
    from claimeval.gathering.settings import WebSettings

    session = Session(WebSettings.load())
    fetcher = Fetcher(session)

    def fetch(url: str) -> Source:
        try:
            page = fetcher.read(url)
        except ClaimEvalError as error:
            return Source(url, url, problem=str(error))
        return Source(url, page.url, page.document)

    with ThreadPoolExecutor(session.settings.fetch_threads) as pool:
        try:
            return dict(zip(urls, pool.map(fetch, urls), strict=True))
        finally:
            session.cancel()


def searched_sources(claims: Sequence[str], **options: Any) -> list[tuple[list[Source], str | None]]:
    """For each claim, the pages that the providers find, and why the search failed if it did."""
    from claimeval.gathering.finder import find_documents

    found = []
    for findings in find_documents(claims, **options):
        sources = [Source(page.url, page.url, page.document) for page in findings.pages]
        sources += [Source(url, url, problem=str(why)) for url, why in findings.unread.items()]
        found.append((sources, "; ".join(map(str, findings.failures)) or None))
    return found


def _entries(given: Given, number: int) -> Iterator[_Entry]:
    if isinstance(given, str):
        if " " not in given and (
            given.lower().endswith(SUFFIXES) or given.startswith(("http://", "https://"))
        ):
            progress.note(f"Source {number} looks like a file's name or an address, but is read as a text.")
        yield _Entry(f"source {number}", given, _address_of_text(given))
    elif isinstance(given, Mapping):
        yield _described(given, number)
    elif not isinstance(given, Path):
        raise InputError(
            f"Source {number} should be a text, a Path or a mapping, not {type(given).__name__}."
        )
    elif _is_folder(given):
        from claimeval.gathering.search.folder import Folder

        folder = Folder(given)
        if folder.other_types:
            progress.note(f"Skipped the files of other types: {', '.join(sorted(folder.other_types)[:10])}.")
        yield from (_Entry(one_line(name), folder.path / name) for name in folder.names)
    elif given.expanduser().is_file():
        yield _Entry(one_line(given.name), given.expanduser())
    else:
        raise InputError(f"The source {given} does not exist.")


def _described(given: Mapping[str, Any], number: int) -> _Entry:
    from claimeval.files.records import read_fields

    fields = {name: value for name, value in given.items() if value is not None}
    kinds = dict.fromkeys(("text", *_DESCRIPTIONS), str) | {"data": bytes}
    well_typed = all(isinstance(value, kinds.get(name, ())) for name, value in fields.items())
    if ("text" in fields) == ("data" in fields) or not well_typed:
        raise InputError(f"Source {number} should have a text, and may have {', '.join(_DESCRIPTIONS)}.")
    try:
        checked = read_fields({name: fields[name] for name in ("url", "date") if name in fields})
    except InputError as error:
        raise InputError(f"Source {number}: {error}") from None
    name, content = fields.get("name") or fields.get("url"), fields["text" if "text" in fields else "data"]
    address = _address_of_text(content) if "text" in fields and not name else checked.get("url")
    name = one_line(name or f"source {number}")
    return _Entry(name, content, address, fields.get("title"), checked.get("date"))


def _address_of_text(text: str) -> str:
    """If a text with no name were stored as "source 1", all first sources would share one record."""
    return f"text-{sha256(text.encode(errors='replace')).hexdigest()[:12]}.txt"


def _read_all(entries: Collection[_Entry]) -> Iterator[Source]:
    names = Counter(entry.name for entry in entries)
    for done, entry in enumerate(entries, 1):
        # Two sources under one name would count as one.
        longer = one_line(str(entry.content)) if isinstance(entry.content, Path) else f"{entry.name} ({done})"
        yield _read(entry, entry.name if names[entry.name] == 1 else longer)
        progress.advance("Reading sources", done, len(entries))


def _read(entry: _Entry, name: str) -> Source:
    address = entry.address or name
    try:
        content = read_content(entry.content, entry.name)
        text, document = (content, read_text(content)) if isinstance(content, str) else (None, content)
        if not document.blocks and not document.reviews:
            raise UnreadableError("it holds no text")
    except UnreadableError as error:
        return Source(name, address, problem=str(error))
    document = replace(document, title=entry.title or document.title, date=entry.date or document.date)
    return Source(name, address, document, text=text)


def read_content(given: str | bytes | Path, name: str) -> str | Document:
    """Plain text and Markdown as they were written, and any other kind of file as a document."""
    if isinstance(given, str):
        if len(given) > MAX_TEXT_BYTES:
            raise UnreadableError(f"the text has more than {MAX_TEXT_BYTES:,} characters")
        return given
    suffix = Path(name).suffix.lower() or ".txt"
    return plain_text(given) if suffix in (".txt", ".md", ".markdown") else read_document(given, suffix)


def check_output(file: Path, inputs: Iterable[object]) -> None:
    """Refuse to write results over an input, or where the next run would take them for a source."""
    if not file.parent.is_dir():
        raise InputError(f"There is no folder {file.parent} to write {file.name} in.")
    for path in (path.expanduser() for path in inputs if isinstance(path, Path)):
        if file.exists() and path.exists() and file.samefile(path):
            raise InputError(f"The results would overwrite {file}, which is being read. Name another file.")
        if file.suffix.lower() in SUFFIXES and path.resolve() in file.resolve().parents:
            raise InputError(f"{file} would lie among the sources in {path}. Name a file elsewhere.")


def _is_folder(given: Given) -> bool:
    return isinstance(given, Path) and given.expanduser().is_dir()


def page_of(url: str) -> str:
    """The one spelling of an address, under which a category keeps its page."""
    try:
        return locate(url).page
    except InputError:
        return url
