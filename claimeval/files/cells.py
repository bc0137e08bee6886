"""Reads one cell. A reader returns None for an empty cell, or raises ValueError with a cause."""

import json
import math
import re
import unicodedata
from collections.abc import Callable, Mapping
from datetime import date, datetime, time
from typing import Any

from claimeval.files import limits
from claimeval.files.identity import plain
from claimeval.files.problems import shown
from claimeval.sources import locate

Reader = Callable[[Any], Any]

MISSING = frozenset(["", "-", "n/a", "na", "nan", "none", "null"])
# Spreadsheets write true and false in the user's language.
LABELS = {
    "true": ["yes", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"],
    "false": ["no", "falsch", "faux", "falso", "onwaar"],
    "half-true": ["halftrue"],
}
STANCES = {
    "supports": ["support", "supported", "supporting", "agree", "agrees", "for"],
    "refutes": ["refute", "refuted", "refuting", "disagree", "disagrees", "against"],
    "neutral": ["discuss", "discusses", "mentions", "observing", "unrelated", "notenoughinfo"],
}

SPREADSHEET_ERRORS = frozenset(
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"]
)

# Text that already has apostrophes before such a start gets one more, so that taking one off restores it.
_FORMULA = re.compile(
    rf"'*(?:[\t\r]|\s*(?:[-+=@－＋＝＠]|{'|'.join(map(re.escape, sorted(SPREADSHEET_ERRORS)))}))"
)
_INVISIBLE = re.compile("[\x00\u200b\u200e\u200f\ufeff]")
_OTHER_DIGIT = re.compile(r"(?![0-9])\d")
_SHORTENED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d+|\d(?:\.\d+)?e\+\d\d")


def as_text(value: Any) -> str:
    """Return any value as a table's cell would show it."""
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)


def guarded(text: str) -> str:
    """Put an apostrophe before exported text that a spreadsheet would run, or take for an error."""
    return "'" + text if not text[:1].isalnum() and _FORMULA.match(text) else text


def unguarded(cell: Any) -> Any:
    """Take off the apostrophe that `guarded` adds."""
    return cell[1:] if type(cell) is str and cell[:1] == "'" and _FORMULA.match(cell) else cell


def checked(cell: Any) -> Any:
    """Do as `unguarded` does, but refuse a formula's error, which must not pass for a value."""
    if type(cell) is str and cell in SPREADSHEET_ERRORS:
        raise ValueError(f"holds the spreadsheet error {cell}")
    return unguarded(cell)


def checked_text(cell: Any) -> str | None:
    """Apply `checked` and `tidy_text`. Testing the first character saves two calls for most cells."""
    return tidy_text(cell if type(cell) is str and cell[:1] not in "#'" else checked(cell))


def is_missing(cell: Any) -> bool:
    return as_text(cell).strip().lower() in MISSING


def fits(read: Reader, cell: Any) -> bool:
    """Return whether a reader accepts the cell."""
    try:
        read(cell)
    except ValueError:
        return False
    return True


def tidy_text(cell: Any) -> str | None:
    """Read text from a grid: trim it, compose its accents and give it Unix line ends."""
    text = cell if type(cell) is str else as_text(cell)
    if text.isascii() and text.isprintable() and len(text) <= limits.CELL_CHARACTERS:
        return text.strip() or None
    if "\r" in text or "\0" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    return exact_text(unicodedata.normalize("NFC", text.strip()))


def exact_text(cell: Any) -> str | None:
    """Read text from JSON, character for character."""
    if type(cell) is not str:
        if isinstance(cell, list | dict):
            raise ValueError("holds a list or an object, where one value belongs")
        cell = as_text(cell)
    if len(cell) > limits.CELL_CHARACTERS:
        raise ValueError(f"is longer than the limit of {limits.CELL_CHARACTERS:,} characters")
    if not cell.isascii():
        try:
            cell.encode()
        except UnicodeEncodeError:
            raise ValueError("holds half of a surrogate pair, as when text is cut inside an emoji") from None
    return cell if cell and not cell.isspace() else None


def exact_value(cell: Any) -> Any:
    """Read a JSON value as Neo4j can hold it. Objects and mixed lists become their JSON text."""
    if isinstance(cell, float):
        if math.isinf(cell):
            raise ValueError("is infinite")
        return None if math.isnan(cell) else cell
    if isinstance(cell, int) and abs(cell) < 1 << 63:
        return cell
    text = exact_text(as_text(cell))
    return cell if _is_plain_list(cell) else text


def _is_plain_list(cell: Any) -> bool:
    """Neo4j holds a list only if it is all texts, all numbers of one type or all booleans."""
    if not isinstance(cell, list) or len(set(map(type, cell))) > 1:
        return False
    return all(isinstance(item, str) or _is_plain_number(item) for item in cell)


def _is_plain_number(item: Any) -> bool:
    return isinstance(item, int | float) and exact_value(item) is item


def name(cell: Any, limit: int = limits.KEY_BYTES) -> str | None:
    """Read text that is compared with others: one line, with single spaces and no invisible characters."""
    text = exact_text(cell) or ""
    text = plain(text if text.isprintable() else _INVISIBLE.sub("", text))
    if len(text.encode()) > limit:
        raise ValueError(f"{shown(text)} is longer than the limit of {limit:,} bytes")
    return text or None


def key(cell: Any) -> str | None:
    """Read an id. Ids are text, so 007 and 7 differ."""
    text = name(cell)
    if text and (_SHORTENED_NUMBER.fullmatch(text) or (isinstance(cell, float) and abs(cell) >= 1e15)):
        raise ValueError(f"{text} is a long number whose last digits were lost. Format the column as text")
    return text


def group(cell: Any) -> str | None:
    text = name(cell)
    return None if is_missing(text) else text


def url(cell: Any) -> str | None:
    return name(cell, limits.URL_BYTES)


def page(cell: Any) -> str | None:
    """Read a URL or a source's name, in the one spelling under which its page is stored."""
    if (given := url(cell)) is None:
        return None
    located = locate(given).page
    return given if located == given else url(located)


def word(cell: Any) -> str | None:
    """Read a short value in lower case, with ordinary digits and letters. Words such as n/a give None."""
    text = unicodedata.normalize("NFKC", name(cell) or "").lower()
    text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    return None if text in MISSING else text


def fraction(cell: Any) -> float | None:
    """Read a number from 0 to 1. In that range a comma can only be a decimal mark."""
    if (text := word(cell)) is None:
        return None
    try:
        number = float(text.replace(",", ".").replace("_", "?").removesuffix("%"))
    except ValueError:
        number = math.nan
    if text.endswith("%"):
        number /= 100
    if not 0 <= number <= 1:
        raise ValueError(f"{shown(cell)} is not a number from 0 to 1")
    return abs(number)


def whole_number(cell: Any) -> int | None:
    if type(cell) is str and cell.isdecimal() and len(cell) < 16:
        return int(cell)
    if (text := word(cell)) is None:
        return None
    if re.fullmatch(r"\d{1,3}[.,]\d{3}", text):
        raise ValueError(f"{shown(cell)} may have a decimal mark or a thousands mark. Write digits only")
    if re.fullmatch(r"\d{1,3}(?:[ .,']\d{3})+", text):
        text = re.sub(r"\D", "", text)
    if re.fullmatch(r"\d+(?:[.,]\d+)?(?:e[+-]?\d+)?", text):
        number = float(text.replace(",", "."))
        if number.is_integer() and number < 1e15:
            return int(number)
    raise ValueError(f"{shown(cell)} is not a whole number of 0 or more")


def _choice(spellings: Mapping[str, list[str]]) -> Reader:
    """Make a reader for a few values, given the other spellings of each."""
    meanings = {spelling: value for value, others in spellings.items() for spelling in [value, *others]}

    def read(cell: Any) -> str | None:
        if type(cell) is str and cell in spellings:
            return cell
        if (text := word(cell)) is None:
            return None
        if meaning := meanings.get(re.sub(r"[ _‐–-]|[.!]$", "", text)):
            return meaning
        raise ValueError(f"{shown(cell)} is not one of {', '.join(spellings)}, or empty")

    return read


label = _choice(LABELS)
stance = _choice(STANCES)
