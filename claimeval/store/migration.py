"""Brings a store of format 1 up to format 2, in which a source is who speaks.

Every step is one transaction and can be repeated, so after a crash the next connection finishes the work.
"""

from functools import partial

from claimeval import progress
from claimeval.corpus import DOMAIN, EVIDENCE, WEBPAGE
from claimeval.files.identity import evidence_id
from claimeval.files.problems import examples
from claimeval.sources import locate
from claimeval.store.corrections import hold
from claimeval.store.evidence_writes import read_evidence, update_evidence
from claimeval.store.history import Action
from claimeval.store.listings import Listings
from claimeval.store.locking import category_lock
from claimeval.store.report import Report
from claimeval.store.sources import INHERITED, PageMaker, SourceNames, count_accounts, prune, prune_sources
from claimeval.store.statements import statement
from claimeval.store.store import Row, Store
from claimeval.store.writer import BatchWriter, Writer, in_isolated_transaction, in_transaction

CAUTION = (None, "trust", "ignore", "distrust")
"""Where sources with different settings become one, the later of these wins."""


def migrate(store: Store) -> None:
    names = [row["name"] for row in store.write(statement("migration/categories"))]
    for done, category in enumerate(names):
        progress.advance("Upgrading the store to format 2", done, len(names))
        with category_lock(store, category):
            migrate_category(store, category)


def migrate_category(store: Store, category: str) -> None:
    # These writes change no score, so they do not make the category stale.
    bookkeeper = BatchWriter(store, category, begin=lambda: None, check=lambda: None)
    while bookkeeper.write(statement("migration/history"))[0]["changed"]:
        pass
    for names in bookkeeper.keys(DOMAIN):
        spellings = SourceNames(bookkeeper)
        spellings.of(names)
        spellings.save()
    in_transaction(store, category, _rename_listed)
    settings = {row["name"]: row["trust"] for row in bookkeeper.read(statement("migration/settings"))}
    carried: set[str] = set()
    for pages in bookkeeper.nodes(WEBPAGE):
        sources = {page["url"]: page["domain"] for page in pages if page["domain"]}
        carried |= in_isolated_transaction(
            store, category, partial(_move_pages, sources=sources, settings=settings)
        )
    in_isolated_transaction(store, category, partial(_move_settings, settings=settings))
    if carried:
        progress.note(
            f"In {category}, accounts and links are now sources of their own. Those under "
            f"{examples(sorted(carried))} kept your setting for that site."
        )


def _rename_listed(writer: Writer) -> None:
    for kind in ("rating", "rank"):
        Listings(writer, kind).rename()


def _move_pages(writer: Writer, sources: dict[str, str], settings: dict[str, str]) -> set[str]:
    """Move pages to the sources that they now belong to. Returns the old sources whose settings moved too."""
    report = Report()
    maker = PageMaker(writer, report)
    if wrapped := {url for url in sources if locate(url).page != url}:
        _unwrap(writer, sorted(wrapped), maker)
        prune(writer, sorted(wrapped), report)
    moved = maker.move({url: name for url, name in sources.items() if url not in wrapped})
    carried = {(sources[url], name) for url, name in moved.items() if sources[url] in settings}
    for old, new in sorted(carried):
        _carry(writer, settings[old], new)
    prune_sources(writer, sorted({sources[url] for url in moved}), report)
    return {old for old, _ in carried}


def _unwrap(writer: Writer, urls: list[str], maker: PageMaker) -> None:
    """Passages on redirect links go to the page itself, with the ids that a new import would derive."""
    ids = writer.read(statement("migration/passages"), urls=urls)[0]["ids"]
    for passage in read_evidence(writer, ids).values():
        changes: Row = {"url": locate(passage["url"]).page}
        old, new = (
            evidence_id(passage["claim_id"] or "", url, passage.get("text"), passage.get("engine"))
            for url in (passage["url"], changes["url"])
        )
        if old == passage["id"] and writer.absent(EVIDENCE, [new]):
            changes["id"] = new
        update_evidence(writer, [(passage, changes)], maker, [])


def _move_settings(writer: Writer, settings: dict[str, str]) -> None:
    """Move the setting of a source that has another name now, such as twitter.com, and remove that source."""
    report = Report()
    for old, new in SourceNames(writer).of(settings).items():
        if new == old:
            continue
        if settings[old] in INHERITED or not count_accounts(writer, new):
            PageMaker(writer, report).ensure_sources([new])
            _carry(writer, settings[old], new)
        writer.set_properties(DOMAIN, [{"name": old, "trust": None}])
        prune_sources(writer, [old], report)


def _carry(writer: Writer, trust: str, name: str) -> None:
    """Give a source this setting, unless its own is more cautious. The history keeps the one that loses."""
    source = hold(writer, DOMAIN, name)
    own = source.get("trust")
    lost, kept = sorted([own, trust], key=lambda setting: CAUTION.index(setting) if setting in CAUTION else 0)
    writer.set_properties(DOMAIN, [{"name": name, "trust": kept, "inherited": None}])
    if lost not in (None, kept):
        Action("import").record(writer, DOMAIN, source, "trust", lost, kept)
