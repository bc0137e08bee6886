"""Reads dates in their many spellings as ISO 8601, without guessing which number is the day."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, time
from functools import cached_property
from typing import Any

from claimeval.files.cells import word
from claimeval.files.problems import shown

ORDERS = ("day-first", "month-first")
_YEAR_OR_MONTH = re.compile(r"[12]\d{3}(?:-(?:0[1-9]|1[0-2]))?")
_YEAR_LAST = re.compile(r"(?<![\d:/.-])(\d\d?) ?([/. -]) ?(\d\d?) ?\2 ?(?:\d{4}|\d\d)(?![\d:])")
# With no month's name, the parser would guess at any other arrangement of numbers.
_KNOWN_FORM = re.compile(rf"[a-z]{{3}}|^\d{{4}}|^\d\d?[/ -]\d{{4}}$|{_YEAR_LAST.pattern}")
# Parsed against both, a date shows which of its parts were written.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 2))


class DateReader:
    """Reads the dates of one column.

    `order` says whether 01/02/2024 has the day or the month first. Without it, the other dates that `column`
    yields must show which it is.
    """

    def __init__(self, column: Callable[[], Iterable[Any]], order: str | None = None) -> None:
        self._column, self._order = column, order

    def __call__(self, cell: Any) -> str | None:
        text = word(cell)
        if text is None or _YEAR_OR_MONTH.fullmatch(text):
            return text
        if re.fullmatch(r"[\d.,]+", text) and not re.fullmatch(r"[12]\d{7}|\d+\.\d+\.\d+\.?", text):
            raise ValueError(f"{shown(cell)} is a number. Format the column as dates, such as 2024-01-31")
        day_first = self._is_day_first(text)
        with suppress(ValueError, ArithmeticError):
            if _KNOWN_FORM.search(text):
                return _parse(text.upper(), day_first)
        raise ValueError(f"{shown(cell)} is not a date. Write it like 2024-01-31")

    def _is_day_first(self, text: str) -> bool:
        parts = _YEAR_LAST.search(text)
        if parts is None or int(parts[1]) == int(parts[3]):
            return False
        own = _order_shown(text)
        if own and self._order and own != self._order:
            raise ValueError(f"{shown(text)} is not {self._order}")
        order = own or self._order or self._column_order
        if order is None:
            raise ValueError(
                f"{shown(text)} may have the day or the month first. Write dates like 2024-01-31, "
                "or give --dates day-first or --dates month-first"
            )
        return order == "day-first"

    @cached_property
    def _column_order(self) -> str | None:
        orders = {_order_shown(cell) for cell in self._column() if isinstance(cell, str)} - {None}
        return orders.pop() if len(orders) == 1 else None


def _order_shown(text: str) -> str | None:
    """Return the order that a date must have because one of its numbers is above 12, if any."""
    parts = _YEAR_LAST.search(text)
    if parts is None:
        return None
    if int(parts[1]) > 12:
        return "day-first"
    return "month-first" if int(parts[3]) > 12 else None


def _parse(text: str, day_first: bool) -> str:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        from dateutil import parser

        moment, other = (
            parser.parse(text, default=default, dayfirst=day_first, tzinfos=_zone) for default in _DEFAULTS
        )
        if moment.year != other.year or moment.month != other.month:
            raise
        if moment.day != other.day:
            return f"{moment:%Y-%m}"
    day: date = moment.date() if moment.time() == time() else moment
    return day.isoformat()


def _zone(_name: str | None, offset: int | None) -> int | None:
    """Names such as CST mean several zones, so only offsets count."""
    return offset


def first_day(stored: str) -> date:
    """Return the first day of a stored date, which may be a bare year or month."""
    return date.fromisoformat(f"{stored}-01-01"[:10])
