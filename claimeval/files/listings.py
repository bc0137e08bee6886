"""Ratings and ranks: lists of sites, each with a number."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from statistics import fmean

from claimeval import progress
from claimeval.errors import InputError, LimitError
from claimeval.files import cells, limits
from claimeval.files.layouts import RANKS, RATINGS, Layout
from claimeval.files.records import Record, RecordReader
from claimeval.files.table import Table
from claimeval.sources import Location, host_and_path, locate

SAMPLE_ROWS = 1_000
MAX_PATH_DEPTH = 8

Listing = dict[tuple[str, str], float]
"""Numbers by site and scope. A scope is a host with a path; that of a whole site is the site."""


def site(domain: str) -> str:
    """A domain as lists write it: www.gov.uk is listed as gov.uk."""
    return domain.removeprefix("www.")


def scopes(page: str, domain: str) -> Iterator[str]:
    """The parts of its site that a page lies under, narrowest first. The whole site is not among them."""
    host, folders = _host_and_folders(page)
    while len(host) >= len(site(domain)):
        for depth in range(min(len(folders), MAX_PATH_DEPTH), -1, -1):
            if (scope := "/".join([host, *folders[:depth]])) != site(domain):
                yield scope
        host = host.partition(".")[2]


def read_ratings(table: Table) -> Listing:
    layout = fraction_column(table, RATINGS, "rating")
    ratings: dict[tuple[str, str], list[float]] = {}
    for location, rating in _entries(table, layout, "rating"):
        host, folders = _host_and_folders(location.page)
        ratings.setdefault((site(location.domain), "/".join([host, *folders])), []).append(rating)
    if twice := sorted(scope for (_, scope), values in ratings.items() if len(set(values)) > 1):
        progress.note(
            f"{table.name}: sites rated more than once got their mean "
            f"({len(twice):,}: {', '.join(twice[:5])})."
        )
    return {key: fmean(values) for key, values in ratings.items()}


def read_ranks(table: Table) -> Listing:
    """A site has the best rank of its hosts."""
    ranks: Listing = {}
    for location, rank in _entries(table, RANKS, "rank"):
        name = site(location.domain)
        ranks[name, name] = min(rank, ranks.get((name, name), rank))
    return ranks


def _host_and_folders(page: str) -> tuple[str, list[str]]:
    host, path = host_and_path(page)
    return site(host), [folder for folder in path.lower().split("/") if folder]


def fraction_column(table: Table, layout: Layout, name: str) -> Layout:
    """Where the column `name` is absent, the only unknown one with numbers from 0 to 1 stands in for it."""
    names = lru_cache(layout.names)
    columns: dict[str, list[bool]] = {}
    for _, header, row in islice(table.lines(table.problems()), SAMPLE_ROWS):
        if name in names(header):
            return layout
        for column, cell in zip(names(header), row, strict=False):
            if column and column not in layout.columns:
                columns.setdefault(column, []).extend(_fits(cell))
    fitting = [column for column, fits in columns.items() if fits and 2 * sum(fits) >= len(fits)]
    if len(fitting) > 1:
        raise InputError(
            f"{table.name} has several columns of numbers from 0 to 1: {', '.join(fitting[:20])}. "
            f"Name the right one {name!r}."
        )
    spellings = tuple(column.replace("_", "") for column in fitting)
    return replace(layout, aliases={**layout.aliases, name: spellings})


def complete_records(reader: RecordReader, keys: Sequence[str], value: str) -> Iterator[Record]:
    """Each row needs its keys. One whose value is empty is skipped, with a note."""
    skipped = []
    for count, (number, record) in enumerate(reader, 1):
        if count > limits.LISTING_ROWS:
            raise LimitError(
                f"{reader.problems.file} has more than the limit of {limits.LISTING_ROWS:,} rows."
            )
        if empty := [key for key in keys if key not in record]:
            reader.problems.add(f"{empty[0]} is empty", number)
        elif value in record or value not in reader.seen:
            yield record
        else:
            skipped.append(number)
    reader.problems.check()
    if skipped:
        progress.note(
            f"{reader.problems.file}: skipped for an empty {value}: {reader.problems.places(skipped)}."
        )


def _entries(table: Table, layout: Layout, column: str) -> Iterator[tuple[Location, float]]:
    for record in complete_records(RecordReader(table, layout), ["domain"], column):
        if column not in record:
            wanted = "numbers from 0 to 1" if column == "rating" else "ranks"
            raise InputError(f"{table.name} has no column of {wanted}. Name it {column!r}.")
        yield locate(record["domain"]), record[column]


def _fits(cell: object) -> list[bool]:
    try:
        return [] if cells.fraction(cell) is None else [True]
    except ValueError:
        return [False]
