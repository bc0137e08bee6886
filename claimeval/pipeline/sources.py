"""What a user decides about sources: whether to trust one, and which names are the same source."""

from typing import TypedDict

from claimeval import progress
from claimeval.corpus import DOMAIN
from claimeval.errors import InputError, StateError
from claimeval.files.problems import shown
from claimeval.pipeline.editing import change
from claimeval.sources import locate
from claimeval.store.categories import read_category
from claimeval.store.corrections import Expected, hold
from claimeval.store.history import MERGED, Action
from claimeval.store.report import Report
from claimeval.store.sources import (
    PageMaker,
    SourceNames,
    count_accounts,
    note_look_alikes,
    own_trust,
    pages_of,
    prune_sources,
    read_merged,
    set_merged,
    set_trust,
)
from claimeval.store.store import Row, Store
from claimeval.store.writer import Writer

TRUST_SETTINGS = ("trust", "distrust", "ignore")


class Setting(TypedDict):
    name: str
    trust: str | None
    previous: str | None


class Merged(TypedDict):
    name: str
    into: str


Parted = TypedDict("Parted", {"name": str, "from": str})


def set_source(
    store: Store, category: str, domain: str, trust: str | None, *, expect: Expected = None
) -> Setting:
    """Trust, distrust or ignore a source, given by its name or any URL of it; None removes its setting.

    Distrusting or ignoring a host, such as x.com, holds for those of its accounts that have no setting of
    their own. Trusting a host never does.
    """
    if trust not in (None, *TRUST_SETTINGS):
        raise InputError(f"{shown(trust)} is not one of {', '.join(TRUST_SETTINGS)}, or none.")

    def work(writer: Writer, action: Action) -> Setting:
        name = stored_name(writer, domain)
        if accounts := count_accounts(writer, name):
            if trust is None and writer.absent(DOMAIN, [name]):
                return {"name": name, "trust": None, "previous": None}
            _prepare_host(writer, name, trust, accounts)
        source = hold(writer, DOMAIN, name, expect)
        holding = correct_trust(writer, action, source, trust)
        if holding != trust:
            progress.note(f"{name} has no setting of its own, so that of {source['platform']} holds for it.")
        if trust:
            note_look_alikes(writer, [name])
        return {"name": name, "trust": holding, "previous": source.get("trust")}

    return change(store, category, work, wait=False)


def merge_sources(store: Store, category: str, source: str, into: str) -> Merged:
    """Count one source's pages, now and in future, as another's. A setting of either holds for both."""

    def work(writer: Writer, action: Action) -> Merged:
        name, target = stored_name(writer, source), stored_name(writer, into)
        merge(writer, action, name, target)
        return {"name": name, "into": target}

    return change(store, category, work)


def part_source(store: Store, category: str, source: str) -> Parted:
    """Make a merged source one of its own again, with the pages and the setting that it had."""

    return change(store, category, lambda writer, action: part(writer, action, source))


def source_name(store: Store, category: str, name_or_url: str) -> str:
    """The name under which the category stores this source, or would."""
    return stored_name(Writer(store, category), name_or_url)


def merged_sources(store: Store, category: str, name: str) -> list[str]:
    """The names that were merged into a source."""
    read_category(store, category)
    return read_merged(Writer(store, category), source_name(store, category, name))


def stored_name(writer: Writer, name_or_url: str) -> str:
    is_stored = not writer.absent(DOMAIN, [name_or_url])
    return name_or_url if is_stored else SourceNames(writer).of([name_or_url])[name_or_url]


def correct_trust(writer: Writer, action: Action, source: Row, trust: str | None) -> str | None:
    """Returns the setting that now holds for the source, which may be its host's."""
    if trust == own_trust(source):
        return source.get("trust")
    holding = set_trust(writer, source["name"], trust)
    action.record(writer, DOMAIN, source, "trust", own_trust(source), trust)
    return holding


def merge(writer: Writer, action: Action, name: str, into: str) -> None:
    source, target = hold(writer, DOMAIN, name), hold(writer, DOMAIN, into)
    if name == into:
        raise InputError(f"These are already one source, {shown(name)}.")
    own, other = own_trust(source), own_trust(target)
    if own and other and own != other:
        raise InputError(
            f"{shown(name)} is set to {own}, and {shown(into)} to {other}. Give them the same setting first."
        )
    if own:
        correct_trust(writer, action, target, own)
    set_merged(writer, name, into, own)
    writer.set_properties(DOMAIN, [{"name": name, "trust": None}])
    _move_pages(writer, name)
    action.record(writer, DOMAIN, source, MERGED, None, into)


def part(writer: Writer, action: Action, name_or_url: str) -> Parted:
    names = SourceNames(writer)
    alias = names.alias(name_or_url) or names.alias(locate(name_or_url).domain)
    if alias is None or not alias.get("into"):
        raise StateError(f"{shown(name_or_url)} has not been merged into another source.")
    set_merged(writer, alias["name"], None, None)
    _move_pages(writer, names.final(alias["name"]))
    if alias.get("trust"):
        PageMaker(writer, Report()).ensure_sources([alias["name"]])
        set_trust(writer, alias["name"], alias["trust"])
    action.record(writer, DOMAIN, alias, MERGED, alias["into"], None)
    return {"name": alias["name"], "from": alias["into"]}


def _move_pages(writer: Writer, name: str) -> None:
    """Give each of a source's pages to the source that it belongs to now."""
    PageMaker(writer, Report()).move(pages_of(writer, [name]))
    prune_sources(writer, [name], Report())


def _prepare_host(writer: Writer, name: str, trust: str | None, accounts: int) -> None:
    """Refuse to trust a host that has no pages of its own, and make a node for any other setting."""
    has_node = not writer.absent(DOMAIN, [name])
    if trust == "trust":
        cause = f"Anyone can publish on {name}, so its accounts ({accounts:,} here) are trusted one by one."
        if not (has_node and pages_of(writer, [name])):
            raise InputError(f"{cause} Give the address of an account.")
        progress.note(f"{cause} Only its own pages are trusted now.")
    elif not has_node:
        PageMaker(writer, Report()).ensure_sources([name])
