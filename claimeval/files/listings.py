"""Ratings and ranks: lists of sites, each with a number."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from statistics import fmean

from claimeval import progress
from claimeval.errors import InputError, LimitError
from claimeval.files import cells, limits
from claimeval.files.layouts import RANKS, RATINGS, Layout
from claimeval.files.records import RecordReader
from claimeval.files.table import Table
from claimeval.sources import host_and_path, locate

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
    column = _rating_column(table)
    layout = replace(RATINGS, aliases={**RATINGS.aliases, "rating": (column.replace("_", ""),)})
    ratings: dict[tuple[str, str], list[float]] = {}
    for page, rating in _entries(table, layout, "rating"):
        host, folders = _host_and_folders(page)
        ratings.setdefault((site(locate(page).domain), "/".join([host, *folders])), []).append(rating)
    if twice := sorted(scope for (_, scope), values in ratings.items() if len(set(values)) > 1):
        progress.note(
            f"{table.name}: sites rated more than once got their mean "
            f"({len(twice):,}: {', '.join(twice[:5])})."
        )
    return {key: fmean(values) for key, values in ratings.items()}


def read_ranks(table: Table) -> Listing:
    """A site has the best rank of its hosts."""
    ranks: Listing = {}
    for page, rank in _entries(table, RANKS, "rank"):
        name = site(locate(page).domain)
        ranks[name, name] = min(rank, ranks.get((name, name), rank))
    return ranks


def _host_and_folders(page: str) -> tuple[str, list[str]]:
    host, path = host_and_path(page)
    return site(host), [folder for folder in path.lower().split("/") if folder]


def _entries(table: Table, layout: Layout, column: str) -> Iterator[tuple[str, float]]:
    reader = RecordReader(table, layout)
    for count, (number, record) in enumerate(reader, 1):
        if count > limits.LISTING_ROWS:
            raise LimitError(f"{table.name} has more than the limit of {limits.LISTING_ROWS:,} rows.")
        if "domain" not in record:
            reader.problems.add("domain is empty", number)
        elif column in record:
            yield record["domain"], record[column]
    reader.problems.check()


def _rating_column(table: Table) -> str:
    """The column `rating`, or else the only one that holds numbers from 0 to 1."""
    columns: dict[str, list[bool]] = {}
    for _, header, row in islice(table.lines(table.problems()), SAMPLE_ROWS):
        for name, cell in zip(RATINGS.names(header), row, strict=False):
            if name not in ("", "domain"):
                columns.setdefault(name, []).extend(_fits(cell))
    if "rating" in columns or not columns:
        return "rating"
    fitting = [name for name, fits in columns.items() if len(columns) == 1 or 2 * sum(fits) > len(fits)]
    if len(fitting) != 1:
        raise InputError(
            f"{table.name} needs one column of numbers from 0 to 1, and has {len(fitting)} among "
            f"{', '.join(list(columns)[:20])}. Name the right one 'rating'."
        )
    return fitting[0]


def _fits(cell: object) -> list[bool]:
    try:
        return [] if cells.fraction(cell) is None else [True]
    except ValueError:
        return [False]
