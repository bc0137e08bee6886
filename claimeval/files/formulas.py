"""Text that a spreadsheet would not take as text. Exports add an apostrophe, and imports take it off."""

import re
from typing import Any

ERRORS = frozenset(["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"])

# Text that already has apostrophes before such a start gets one more, so that taking one off restores it.
_ACTIVE = re.compile(rf"'*(?:[\t\r]|\s*(?:[-+=@－＋＝＠]|{'|'.join(map(re.escape, sorted(ERRORS)))}))")


def guarded(text: str) -> str:
    return "'" + text if not text[:1].isalnum() and _ACTIVE.match(text) else text


def unguarded(cell: Any) -> Any:
    return cell[1:] if type(cell) is str and cell[:1] == "'" and _ACTIVE.match(cell) else cell


def checked(cell: Any) -> Any:
    """As `unguarded`, for columns in which a formula's error must not pass for a value."""
    if type(cell) is not str or cell[:1] not in "#'":
        return cell
    if cell in ERRORS:
        raise ValueError(f"holds the spreadsheet error {cell}")
    return unguarded(cell)
