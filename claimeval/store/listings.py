"""Keeps a category's ratings and ranks, and copies them to its domains and pages.

A list may name a million sites, few of which ever have a page. So it is stored as JSON in a fixed number
of `Listing` nodes, and an import reads only those that its sites fall in.
"""

import json
from collections.abc import Iterable
from functools import lru_cache
from operator import itemgetter
from zlib import crc32

from claimeval.corpus import DOMAIN, WEBPAGE
from claimeval.files.listings import Listing, listing_key, scopes, site
from claimeval.store.history import LISTING, Action, recording
from claimeval.store.report import Tally
from claimeval.store.statements import statement
from claimeval.store.writer import Write, Writer, batched

SHARDS = 256
SHARDS_AT_ONCE = 32


class Listings:
    """The list for one property, `rating` or `rank`. `load` the domains before asking about them."""

    def __init__(self, writer: Writer, kind: str) -> None:
        self._writer, self._kind = writer, kind
        self._shards: dict[int, dict[str, float]] = {}

    def load(self, domains: Iterable[str]) -> None:
        self._load({_shard(domain) for domain in domains})

    def of_domain(self, domain: str) -> float | None:
        return self._shards[_shard(domain)].get(site(domain))

    def of_page(self, page: str, domain: str) -> float | None:
        """The number for the narrowest subdomain or path that the page lies under."""
        entries = self._shards[_shard(domain)]
        return next((entries[s] for s in scopes(page, domain) if s in entries), None) if entries else None

    def update(self, listing: Listing, replace: bool, tally: Tally, action: Action | None = None) -> None:
        """Store a file's entries, and bring the nodes that exist up to date."""
        given: dict[int, dict[str, float]] = {shard: {} for shard in range(SHARDS) if replace}
        for (name, scope), value in listing.items():
            given.setdefault(_shard(name), {})[scope] = value
        self._load(set(given))
        before = dict(self._shards)
        changed = [shard for shard, entries in given.items() if self._merge(shard, entries, replace, tally)]
        for shards in batched(changed, SHARDS_AT_ONCE):
            self._write(shards, before, action)
        in_parts = {name for name, scope in listing if name != scope}
        for names in self._writer.keys(DOMAIN):
            self._apply_to_domains([name for name in names if _shard(name) in given])
            if self._kind == "rating":
                self._apply_to_pages([name for name in names if replace or site(name) in in_parts])

    def rename(self) -> None:
        """Store the list of a format-1 store under the names that its sources have in format 2."""
        self._load(set(range(SHARDS)))
        stored = {scope: value for entries in self._shards.values() for scope, value in entries.items()}
        listing = rekeyed(stored, self._kind)
        if any(self._shards[_shard(name)].get(scope) != value for (name, scope), value in listing.items()):
            self.update(listing, True, Tally())

    def _write(self, shards: list[int], before: dict[int, dict[str, float]], action: Action | None) -> None:
        rows = [{"shard": n, "data": json.dumps(self._shards[n], sort_keys=True)} for n in shards]
        writes: list[Write] = [(statement("data/write_listings"), {"kind": self._kind, "rows": rows})]
        lost = {s: old for n in shards for s, old in before[n].items() if self._shards[n].get(s) != old}
        if action and lost:
            name, old = {"name": f"{self._kind}s"}, f"{len(lost):,} replaced or removed"
            writes += recording([action.entry(LISTING, name, self._kind, old, None, saved=lost)])
        self._writer.write_together(writes)

    def _load(self, shards: set[int]) -> None:
        if wanted := sorted(shards - self._shards.keys()):
            rows = self._writer.read(statement("data/read_listings"), kind=self._kind, shards=wanted)
            self._shards.update({shard: {} for shard in wanted})
            self._shards.update({row["shard"]: json.loads(row["data"]) for row in rows})

    def _merge(self, shard: int, entries: dict[str, float], replace: bool, tally: Tally) -> bool:
        old = self._shards[shard]
        new = self._shards[shard] = entries if replace else old | entries
        added = len(entries.keys() - old.keys())
        unchanged = len(entries.items() & old.items())
        tally.added += added
        tally.unchanged += unchanged
        tally.changed += len(entries) - added - unchanged
        tally.removed += len(old) + added - len(new)
        return new != old

    def _apply_to_domains(self, names: list[str]) -> None:
        (found,) = self._writer.read(statement("data/domain_values"), names=names, property=self._kind)
        rows = [
            {"name": name, self._kind: new}
            for name, old in found["values"]
            if (new := self.of_domain(name)) != old
        ]
        self._writer.set_properties(DOMAIN, rows)

    def _apply_to_pages(self, names: list[str]) -> None:
        for batch in batched(names, 100):
            pages = self._writer.read(statement("data/page_ratings"), names=batch)[0]["pages"]
            rows = [
                {"url": url, "rating": new}
                for url, name, old in pages
                if (new := self.of_page(url, name)) != old
            ]
            self._writer.set_properties(WEBPAGE, rows)


def rekeyed(entries: dict[str, float], kind: str) -> Listing:
    """Stored entries, as a file would give them. Of several for one source, the lowest number stays."""
    ordered = sorted(entries.items(), key=itemgetter(1), reverse=True)
    return {listing_key(scope, whole_site=kind == "rank"): value for scope, value in ordered}


@lru_cache(maxsize=1 << 16)
def _shard(domain: str) -> int:
    return crc32(site(domain).encode()) % SHARDS
