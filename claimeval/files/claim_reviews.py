"""Reads fact checks as claims: schema.org ClaimReview, the Data Commons feed, and Google's API replies."""

import html
import re
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from claimeval.errors import LimitError
from claimeval.files import limits
from claimeval.files.cells import as_text
from claimeval.files.identity import claim_id, plain
from claimeval.files.lines import TextFile
from claimeval.files.problems import Problems
from claimeval.files.table import Line, Table

COLUMNS = ("id", "text", "label", "speaker", "date", "title", "reviewer", "review_url", "review_date")
MAX_DEPTH = 8

# `claimReviewed` alone is no sign, since plain rows may have a column of that name beside their id and label.
_SIGN = re.compile(
    r'(?<!\\)"(?:claimReview|dataFeedElement|reviewRating|itemReviewed|@graph)"\s*:|"@type"\s*:[\s\[]*"ClaimReview"'
)
_LIST = re.compile(r'(?<!\\)"(dataFeedElement|claims)"\s*:\s*\[')


def review_table(file: TextFile, start: str) -> Table | None:
    """Return a claim for each review, or None if the JSON that begins with `start` holds no reviews."""
    if not (sign := _SIGN.search(start)):
        return None
    listed = _LIST.search(start, 0, sign.end() + 100)
    path = ["item"] * start.startswith("[") + ([listed[1], "item"] if listed else [])

    def lines(problems: Problems) -> Iterator[Line]:
        found = False
        reviews = (review for item in _items(file, ".".join(path), problems) for review in _reviews(item))
        for number, review in enumerate(reviews, 1):
            row = _row(review)
            found |= bool(row[0])
            yield number, COLUMNS, row
        if not found and not problems:
            problems.add("No review in it has a claimReviewed, which is the claim's text")

    return Table(file.name, lines, exact=True, unit="review", lenient=True)


def _items(file: TextFile, path: str, problems: Problems) -> Iterator[Any]:
    """Yield the JSON values at an ijson path one at a time, since a feed has hundreds of megabytes."""
    import ijson

    unfinished = 0

    def read(size: int) -> bytes:
        nonlocal unfinished
        if (unfinished := unfinished + size) > limits.WHOLE_FILE_BYTES:
            megabytes = limits.WHOLE_FILE_BYTES // limits.MEGABYTE
            raise LimitError(f"{file.name} has one JSON value past the limit of {megabytes} MB.")
        return text.read(size).encode()

    with file.open() as text:
        try:
            for item in ijson.items(SimpleNamespace(read=read), path, multiple_values=True):
                unfinished = 0
                yield item
        except ijson.JSONError as error:
            problems.add(f"It is not valid JSON: {plain(str(error).partition('(right here)')[0])[:200]}")


def _reviews(value: Any, depth: int = 0) -> Iterator[dict[str, Any]]:
    """Yield the reviews anywhere in a value, in schema.org's form."""
    if isinstance(value, dict) and ("claimReviewed" in value or value.get("@type") == "ClaimReview"):
        yield value
    elif isinstance(value, dict) and isinstance(value.get("claimReview"), list):
        for review in value["claimReview"]:
            yield {
                "claimReviewed": value.get("text"),
                "itemReviewed": {"author": value.get("claimant"), "datePublished": value.get("claimDate")},
                "reviewRating": _text(review, "textualRating"),
                "name": _text(review, "title"),
                "author": _text(review, "publisher", "name") or _text(review, "publisher", "site"),
                "url": _text(review, "url"),
                "datePublished": _text(review, "reviewDate"),
            }
    elif isinstance(value, dict | list) and depth < MAX_DEPTH:
        for member in value.values() if isinstance(value, dict) else value:
            yield from _reviews(member, depth + 1)


def _row(review: dict[str, Any]) -> list[str]:
    text, url = html.unescape(_text(review, "claimReviewed")), _text(review, "url")
    return [
        # One article may review several claims, and several checkers one claim.
        text and claim_id(f"{text} {url}"),
        text,
        # Several ratings make one that no scale knows, and so give no label.
        " / ".join(dict.fromkeys(map(_rating, _listed(review.get("reviewRating"))))),
        _text(review, "itemReviewed", "author"),
        _text(review, "itemReviewed", "datePublished"),
        _text(review, "name") or _text(review, "headline"),
        _text(review, "author"),
        url,
        _text(review, "datePublished"),
    ]


def _rating(rating: Any) -> str:
    """Return the rating in words. A bare number gets its bounds, since checkers count in both directions."""
    names = _listed(rating.get("alternateName")) if isinstance(rating, dict) else []
    value, worst, best = (_text(rating, name) for name in ("ratingValue", "worstRating", "bestRating"))
    number = value and f"{value} ({worst or 1} to {best or 5})"
    return " / ".join(filter(None, map(_text, names))) or _text(rating) or number


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _text(value: Any, *path: str) -> str:
    """Return the text at a path. JSON-LD may give a list for one value, and an object for its name."""
    if isinstance(value, list):
        return _text(value[0], *path) if value and not isinstance(value[0], list) else ""
    if path:
        return _text(value.get(path[0]), *path[1:]) if isinstance(value, dict) else ""
    if isinstance(value, dict):
        value = value.get("@value", value.get("name"))
    return "" if isinstance(value, dict | list) else as_text(value).strip()
