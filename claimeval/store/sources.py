"""Sources and their pages: which source a page belongs to, and making, moving, trusting and pruning them."""

from collections.abc import Collection, Iterable, Sequence

from claimeval import progress
from claimeval.corpus import DOMAIN, WEBPAGE
from claimeval.files.problems import shown
from claimeval.sources import Location, locate, platform
from claimeval.store.listings import Listings
from claimeval.store.report import Report
from claimeval.store.statements import statement
from claimeval.store.store import Row
from claimeval.store.writer import BATCH, Writer, batched

INHERITED = ("distrust", "ignore")
"""The settings of a host that hold for its accounts too. Trust never does, since anyone can open one."""
KEY_CHARACTERS = 1_500  # Neo4j indexes values of up to about 8 kB


class SourceNames:
    """The names under which a category stores sources.

    An `Alias` node holds the first spelling of a plain name, and the source that a name was merged `into`.
    """

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._aliases: dict[str, Row | None] = {}
        self._unsaved: list[Row] = []

    def of(self, urls: Iterable[str]) -> dict[str, str]:
        """The source of each URL or plain name."""
        urls = list(urls)
        return dict(zip(urls, self.of_pages(list(map(locate, urls))), strict=True))

    def of_pages(self, pages: Collection[Location]) -> list[str]:
        names = {page.domain: page.page == page.domain for page in pages}
        self._load(names)
        for name, is_plain in names.items():
            if is_plain and not self._aliases[key := alias_key(name)]:
                self._aliases[key] = {"key": key, "name": name}
                self._unsaved.append({"key": key, "name": name})
        stored = {name: self.final(name) for name in names}
        return [stored[page.domain] for page in pages]

    def alias(self, name: str) -> Row | None:
        if alias_key(name) not in self._aliases:
            self._load([name])
        return self._aliases[alias_key(name)]

    def final(self, name: str) -> str:
        """The source that a name stands for, after all its merges."""
        while (alias := self.alias(name)) and alias.get("into"):
            name = alias["into"]
        return str(alias["name"]) if alias else name

    def save(self) -> None:
        """Store the plain names that were new."""
        rows, self._unsaved = self._unsaved, []
        if rows:
            self._writer.write(statement("data/write_aliases"), rows=rows)

    def _load(self, names: Iterable[str]) -> None:
        for keys in batched([key for key in set(map(alias_key, names)) if key not in self._aliases]):
            found = self._writer.read(statement("data/read_aliases"), keys=keys)[0]["aliases"]
            self._aliases |= dict.fromkeys(keys) | {alias["key"]: alias for alias in found}


class PageMaker:
    """Makes and moves pages. New pages and sources get the ratings and ranks that the category has."""

    def __init__(self, writer: Writer, report: Report, no_pages_yet: bool = False) -> None:
        self._made: set[int] | None = set() if no_pages_yet else None
        """The hashes of all the category's URLs, where they are known. Any other URL needs no look-up."""
        self._writer, self._report = writer, report
        self._ratings, self._ranks = Listings(writer, "rating"), Listings(writer, "rank")
        self._names = SourceNames(writer)
        self._sources: dict[str, int] = {}
        self._unwritten: dict[str, int] = {}
        """The pages that a dry run has counted."""
        self.new_sources: set[str] = set()

    def ensure(self, urls: Iterable[str]) -> dict[str, int]:
        """Make the pages that are missing. Returns the node id for each URL."""
        urls = list(dict.fromkeys(urls))
        nodes = {url: self._unwritten[url] for url in urls if url in self._unwritten}
        nodes |= self._writer.find(WEBPAGE, [u for u in urls if self._made is None or hash(u) in self._made])
        if new := {url: locate(url) for url in urls if url not in nodes}:
            nodes |= self._create("data/create_pages", new, pages=self._rows(new))
            self._report.pages.added += len(new)
            self._report.unresolved += sum(not page.resolved for page in new.values())
        if self._made is not None:
            self._made.update(map(hash, new))
        if self._writer.dry:
            self._unwritten |= nodes
        return nodes

    def move(self, sources: dict[str, str]) -> dict[str, str]:
        """Given pages' present sources by URL, move those that belong to another. Returns the moves."""
        moved = {url: name for url, name in self._names.of(sources).items() if name != sources[url]}
        if moved:
            self._writer.write(statement("data/move_pages"), pages=self._rows({u: locate(u) for u in moved}))
        return moved

    def ensure_sources(self, names: Iterable[str]) -> None:
        unknown = [name for name in dict.fromkeys(names) if name not in self._sources]
        self._sources |= self._writer.find(DOMAIN, unknown)
        self._names.save()
        if not (new := [name for name in unknown if name not in self._sources]):
            return
        self._ratings.load(new)
        self._ranks.load(new)
        rows = [
            {
                "name": name,
                "platform": platform(name),
                "unresolved": ("/" in name and not locate(name).resolved) or None,
                "rating": self._ratings.of_domain(name),
                "rank": self._ranks.of_domain(name),
            }
            for name in new
        ]
        self._sources |= self._create("data/create_domains", new, rows=rows, inherited=INHERITED)
        self._report.domains.added += len(new)
        self.new_sources.update(new)

    def _create(self, name: str, keys: Iterable[str], **parameters: object) -> dict[str, int]:
        """Run a statement that makes nodes, and return their ids by key. In a dry run, each is -1."""
        created = self._writer.write(statement(name), **parameters)
        return dict.fromkeys(keys, -1) if self._writer.dry else dict(created[0]["nodes"])

    def _rows(self, pages: dict[str, Location]) -> list[list[object]]:
        """For each page: its source's node id, its URL, its rating, and whether it is unresolved."""
        names = self._names.of_pages(pages.values())
        self.ensure_sources(names)
        self._ratings.load(page.domain for page in pages.values())
        return [
            [self._sources[name], url, self._ratings.of_page(url, page.domain), not page.resolved or None]
            for (url, page), name in zip(pages.items(), names, strict=True)
        ]


def alias_key(name: str) -> str:
    return name.casefold()[:KEY_CHARACTERS]


def set_merged(writer: Writer, name: str, into: str | None, trust: str | None) -> None:
    """Record which source a name is merged into, if any. It gets the setting `trust` back when parted."""
    row = {"key": alias_key(name), "name": name, "into": into, "trust": trust}
    writer.write(statement("data/write_aliases"), rows=[row])


def read_merged(writer: Writer, name: str) -> list[str]:
    """The names that were merged into a source, directly or through another."""
    names, pending = [], [name]
    while pending := writer.read(statement("data/merged_into"), names=pending)[0]["names"]:
        names += pending
    return sorted(names)


def pages_of(writer: Writer, names: list[str]) -> dict[str, str]:
    """Each page of these sources, by URL, with its source."""
    return {
        url: name for url, name, _ in writer.read(statement("data/page_ratings"), names=names)[0]["pages"]
    }


def count_accounts(writer: Writer, host: str) -> int:
    return int(writer.read(statement("data/count_accounts"), name=host)[0]["accounts"])


def own_trust(source: Row) -> str | None:
    """The setting that the user gave a source itself, as opposed to one that it has from its host."""
    return None if source.get("inherited") else source.get("trust")


def set_trust(writer: Writer, name: str, trust: str | None) -> str | None:
    """Set a source's own setting, which may pass to its accounts. Returns the one that now holds for it."""
    (row,) = writer.write(statement("data/set_trust"), name=name, trust=trust, inherited=INHERITED)
    return row["trust"]


def note_look_alikes(writer: Writer, names: Collection[str]) -> None:
    """Tell the user where one of these sources may be another, as Infowars and infowars.com.

    They are not merged unasked, since anyone can register a trusted name under another ending.
    """
    plain = writer.read(statement("data/plain_names"), limit=BATCH)[0]["names"]
    stems = [[name, "".join(filter(str.isalnum, name.casefold())) + "."] for name in plain]
    pairs = writer.read(statement("data/look_alikes"), stems=stems)[0]["pairs"] if stems else []
    if pairs := [(name, site) for name, site in pairs if name in names or site in names]:
        listed = "; ".join(f"{shown(name)} and {site}" for name, site in sorted(pairs)[:5])
        progress.note(f"These count as two sources each, but may be one: {listed}. If so, merge them.")


def prune(writer: Writer, urls: list[str], report: Report) -> None:
    """Remove those of the pages that have no passage, and then their sources that have no page."""
    write_and_prune(writer, "data/prune_pages", urls, report)


def prune_sources(writer: Writer, names: list[str], report: Report) -> None:
    write_and_prune(writer, "data/prune_domains", names, report)


def write_and_prune(
    writer: Writer, name: str, keys: list[str], report: Report, entries: Sequence[Row] = ()
) -> None:
    """Run a statement that ends with `data/prune`, and count the pages and sources that it removed."""
    for portion in writer.portions(keys):
        for row in writer.write(statement(name), keys=portion, entries=entries):
            report.pages.removed += row["pages"]
            report.domains.removed += row["domains"]
            report.kept_sources = sorted({*report.kept_sources, *row["kept"]})
