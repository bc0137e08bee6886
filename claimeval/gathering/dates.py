"""Dates as search engines and pages spell them."""

import re
from datetime import datetime

from dateutil import parser
from dateutil.relativedelta import relativedelta

_AGO = re.compile(r"(\d{1,3}) (minute|hour|day|week|month|year)s? ago")
_LATEST = datetime(9999, 12, 31)


def read_date(text: str) -> str | None:
    """An ISO day, or None. A bare month or year counts as its last day, to be safe with a cut-off."""
    if ago := _AGO.fullmatch(text):
        span = relativedelta(**{f"{ago[2]}s": int(ago[1])})
        return str((datetime.now() - span).date())
    try:
        day = parser.parse(text[:60], default=_LATEST, ignoretz=True).date()
    except (ValueError, ArithmeticError):
        return None
    return day.isoformat() if 1000 < day.year < _LATEST.year else None
