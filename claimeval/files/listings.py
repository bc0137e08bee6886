"""Reads ratings and ranks, which are lists of sites with a number for each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from statistics import fmean

from claimeval import progress
from claimeval.errors import InputError, LimitError
from claimeval.files import cells, limits
from claimeval.files.layouts import Layout, property_name, spelling
from claimeval.files.problems import examples, shown
from claimeval.files.records import Record, RecordReader
from claimeval.files.table import HeaderError, Table
from claimeval.sources import host_and_path, locate

SAMPLE_ROWS = 1_000
MAX_PATH_DEPTH = 8

_GOOD = re.compile("rating|qualit|credib|reliab|trust|factual|accura|reputa")
_BAD = re.compile(
    "fake|false|[dm]isinfo|bias|risk|spam|hoax|junk|bad|harm|toxic|error|wrong|fail|flag|block|blacklist|suspi"
    "|conspir|propagand|clickbait|satir|question|mislead|(?:^|_)(?:un|in|dis|mis|non?_?|not_?|low_?)(?:rel|tru|acc|cre|qual)"
)

Listing = dict[tuple[str, str], float]
"""Numbers by site and scope. A scope is a host with a path; that of a whole site is the site."""


def site(domain: str) -> str:
    """Return a source as lists write it: www.gov.uk is listed as gov.uk."""
    return domain.casefold().removeprefix("www.")


def scopes(page: str, domain: str) -> Iterator[str]:
    """Yield the subdomains and folders that a page lies under, narrowest first, but not the whole site."""
    host, folders = _host_and_folders(page)
    while len(host) >= len(site(domain)) and "/" not in domain:
        for depth in range(min(len(folders), MAX_PATH_DEPTH), -1, -1):
            if (scope := "/".join([host, *folders[:depth]])) != site(domain):
                yield scope
        host = host.partition(".")[2]


def listing_key(url: str, whole_site: bool = False) -> tuple[str, str]:
    """Return the site and scope that a row of a list stands for. An account is always listed whole."""
    location = locate(url)
    name = site(location.domain)
    host, folders = _host_and_folders(location.page)
    is_whole = whole_site or "/" in name or not (folders or host.endswith(f".{name}"))
    return name, name if is_whole else "/".join([host, *folders])


def read_ratings(reader: RecordReader, inverted: bool) -> Listing:
    """Read a file of ratings. `inverted` says that a higher number means a less credible source."""
    ratings: dict[tuple[str, str], list[float]] = {}
    for domain, rating in _entries(reader, "rating"):
        ratings.setdefault(listing_key(domain), []).append(round(1 - rating, 12) if inverted else rating)
    heading = reader.report.columns.get("rating", "")
    if ratings and not inverted and "rating" not in reader.layout.chosen:
        _check_direction(reader, heading, {value for values in ratings.values() for value in values})
    if twice := sorted(scope for (_, scope), values in ratings.items() if len(set(values)) > 1):
        progress.note(f"{reader.table.name}: sites rated more than once got their mean: {examples(twice)}.")
    return {key: fmean(values) for key, values in ratings.items()}


def _check_direction(reader: RecordReader, heading: str, values: set[float]) -> None:
    """Refuse a column that may count the other way, such as `fake`."""
    name = property_name(heading)
    if _BAD.search(name) or (values <= {0, 1} and not _GOOD.search(name)):
        reader.problems.add(
            f"A rating of 1 means credible, and the column {shown(heading)} may count the other way. "
            f"Say that it does (--invert-ratings), or that it does not (--column ratings.rating={heading})"
        )
    elif not _GOOD.search(name):
        progress.note(
            f"{reader.table.name}: the column {shown(heading)} was taken as the rating, with 1 for the most "
            "credible. If it counts the other way, say so (--invert-ratings)."
        )


def read_ranks(reader: RecordReader) -> Listing:
    """Read a file of ranks. A site has the best rank of its hosts."""
    ranks: Listing = {}
    for domain, rank in _entries(reader, "rank"):
        key = listing_key(domain, whole_site=True)
        ranks[key] = min(rank, ranks.get(key, rank))
    return ranks


def _host_and_folders(page: str) -> tuple[str, list[str]]:
    host, path = host_and_path(page)
    return site(host), [folder for folder in path.lower().split("/") if folder]


def fraction_column(table: Table, layout: Layout, name: str) -> Layout:
    """Return a layout that reads `name`, if no column is so named, from the only column of fractions."""
    names = lru_cache(layout.names)
    columns: dict[str, list[bool]] = {}
    header: tuple[str, ...] = ()
    for _, header, row in islice(table.lines(table.problems()), SAMPLE_ROWS):
        if name in names(header) or name in layout.chosen:
            return layout
        for column, cell in zip(names(header), row, strict=False):
            if column and column not in layout.columns and not cells.is_missing(cell):
                columns.setdefault(column, []).append(cells.fits(cells.fraction, cell))
    fitting = [column for column, fits in columns.items() if 2 * sum(fits) >= len(fits)]
    if len(fitting) > 1:
        raise HeaderError(
            f"{table.name} has several columns of numbers from 0 to 1: {', '.join(fitting[:20])}. "
            f"Name the right one {name!r}.",
            list(map(cells.as_text, header)),
        )
    return replace(layout, aliases={**layout.aliases, name: tuple(map(spelling, fitting))})


def complete_records(reader: RecordReader, keys: Sequence[str], value: str) -> Iterator[Record]:
    """Yield the good rows. An empty key is a fault; a row with an empty value is skipped with a note."""
    skipped = []
    for count, (number, record) in enumerate(reader, 1):
        if count > limits.LISTING_ROWS:
            raise LimitError(f"{reader.table.name} has more than the limit of {limits.LISTING_ROWS:,} rows.")
        if reader.lacks(number, record, *keys) or number in reader.faulty:
            continue
        if value in record or value not in reader.seen:
            yield record
        else:
            skipped.append(number)
    if skipped:
        progress.note(
            f"{reader.table.name}: skipped for an empty {value}: {reader.problems.places(skipped)}."
        )


def _entries(reader: RecordReader, column: str) -> Iterator[tuple[str, float]]:
    for record in complete_records(reader, ["domain"], column):
        if column not in record:
            wanted = "numbers from 0 to 1" if column == "rating" else "ranks"
            raise InputError(f"{reader.table.name} has no column of {wanted}. Name it {column!r}.")
        yield record["domain"], record[column]
