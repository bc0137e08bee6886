"""Reads dates as pages and search engines spell them."""

import calendar
import re
import threading
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime
from itertools import islice

from claimeval.reading.language import language_of

MAX_DATE_CHARACTERS = 60
DATELINE_LINES = 4

_YEAR_FIRST = re.compile(
    r"([12]\d{3})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?!\d)|$)|(\d\d)(\d\d)(?:\d{4,6})?(?!\d)|$)"
)
_YEAR_LAST = re.compile(r"(?<![\d:])(\d\d?) ?([./-]) ?(\d\d?) ?\2 ?([12]\d{3})(?!\d)")
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3})?")
_DAY = (
    r"(?:\d\d?(?:st|nd|rd|th|er|\.)? (?:de |of )?[^\W\d]{3,}\.?,? (?:de )?"
    r"|[^\W\d]{3,}\.? \d\d?(?:st|nd|rd|th)?,? "
    r"|\d\d?[./-]\d\d?[./-])[12]\d{3}|[12]\d{3}(?:-\d\d-\d\d|年\d\d?月\d\d?日)"
)
# A date that stands alone, after a place or a name, or after a word such as "Published".
_DATELINE = re.compile(
    rf"(?:^|[,|·•—–:(] ?| - |\b(?:published|posted|dated|issued|\w+day)(?: on)? )({_DAY})"
    r"(?:,? (?:at )?\d\d?:\d\d[\w :.]{0,12})?(?:[.)]?$| ?[|·•—–]| -+ | \(\w+\))",
    re.IGNORECASE,
)
_OTHER_DATE = re.compile(
    r"(?i)\b(?:born|birth|died|deadline|due|expires?|until|founded|opened|accessed|retrieved)\b"
)
# dateparser keeps its settings and languages in shared objects.
_one_at_a_time = threading.Lock()


def read_date(text: str, language: str = "") -> str | None:
    """The day as YYYY-MM-DD, or None. `language` is a tag such as "de" or "en-US".

    An ambiguous date is read as the later day, so that a cut-off date holds. A bare month is its last day.
    """
    day = _spelled(text.strip()[:MAX_DATE_CHARACTERS], language)
    # Templates write the first or the last day that their clock knows where they have no date.
    return day if day and "1000" < day < "9000" and day not in ("1970-01-01", "1969-12-31") else None


def dateline(lines: Iterable[str], language: str = "") -> str | None:
    """The date in a text's first lines, as in "Kirrow Gazette, 14 October 2011"."""
    opening = list(islice(filter(None, lines), DATELINE_LINES))
    for line in opening:
        found = _DATELINE.search(line[:160])
        lead = line[: found.start(1)] if found else ""
        if found and len(lead.split()) <= 8 and not _OTHER_DATE.search(lead):
            return read_date(found[1], language or language_of(max(opening, key=len)))
    return None


def _spelled(text: str, language: str) -> str | None:
    if moment := _UNIX_TIME.fullmatch(text):
        return str(datetime.fromtimestamp(int(moment[1]), UTC).date())
    if parts := _YEAR_FIRST.match(text):
        return _day(parts[1], parts[2] or parts[4] or "12", parts[3] or parts[5])
    if parts := _YEAR_LAST.search(text):
        return _numeric(parts, language.lower().replace("_", "-"))
    return _in_words(text, language[:2].lower()) if re.search(r"[^\W\d]", text) else None


def _day(year: str, month: str, day: str | None) -> str | None:
    with suppress(ValueError):
        return str(date(int(year), int(month), int(day or calendar.monthrange(int(year), int(month))[1])))
    return None


def _numeric(parts: re.Match[str], language: str) -> str | None:
    day_first, month_first = _day(parts[4], parts[3], parts[1]), _day(parts[4], parts[1], parts[3])
    if not (day_first and month_first):
        return day_first or month_first
    if parts[2] == "." or language not in ("", "en", "en-us"):
        return day_first
    return month_first if language == "en-us" else max(day_first, month_first)


def _in_words(text: str, language: str) -> str | None:
    import dateparser
    from dateparser.data import language_order

    languages = [code for code in dict.fromkeys([language, "en"]) if code in language_order]
    settings = {"PREFER_DAY_OF_MONTH": "last", "PREFER_MONTH_OF_YEAR": "last", "REQUIRE_PARTS": ["year"]}
    with _one_at_a_time, suppress(ValueError, ArithmeticError):
        if moment := dateparser.parse(text, languages=languages, settings=settings):
            return str(moment.date())
    return None
