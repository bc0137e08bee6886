"""How a category is gathered. The category remembers it."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

from claimeval.errors import InputError
from claimeval.gathering.search import listed, provider_names
from claimeval.gathering.sites import Sites

PLACEHOLDER = "{claim}"
OWN_DATE = "claim"
_UNSET = ("none", ["none"], ("none",))


@dataclass(frozen=True)
class Plan:
    search: tuple[str, ...] = ()
    """Empty for the providers that the settings give."""
    query: str = PLACEHOLDER
    before: str | None = None
    exclude: tuple[str, ...] = ()
    language: str | None = None
    snippets: bool = False
    translate: bool = False

    def changed(self, **options: Any) -> Self:
        """With the options that are not None, checked. The word `none` restores an option's default."""
        readers: dict[str, Any] = {
            "search": lambda names: tuple(provider_names(names)),
            "query": _template,
            "before": _cut_off,
            "exclude": _sites,
            "language": _language,
        }
        given = {name: value for name, value in options.items() if value is not None}
        cleared = {name: getattr(Plan, name) for name, value in given.items() if value in _UNSET}
        read = {name: readers.get(name, bool)(value) for name, value in given.items() if name not in cleared}
        return replace(self, **cleared, **read)

    def query_for(self, claim: str) -> str:
        return self.query.replace(PLACEHOLDER, claim)

    def cut_off(self, claim_date: str | None) -> datetime.date | None:
        day = claim_date if self.before == OWN_DATE else self.before
        # A claim's date may be a bare year or month.
        return datetime.date.fromisoformat(f"{day}-01-01"[:10]) if day else None


def _template(query: str) -> str:
    if PLACEHOLDER not in query:
        raise InputError(f"The query {query!r} must hold {PLACEHOLDER}, as in '{PLACEHOLDER} healthy food'.")
    return query


def _cut_off(day: object) -> str:
    if day == OWN_DATE:
        return OWN_DATE
    try:
        return datetime.date.fromisoformat(str(day)).isoformat()
    except ValueError:
        raise InputError(f"The cut-off {day!r} should be a date such as 2016-09-26, or {OWN_DATE}.") from None


def _sites(entries: str | Iterable[str]) -> tuple[str, ...]:
    sites = tuple(listed(entries))
    Sites(sites)
    return sites


def _language(code: str) -> str:
    # It becomes part of Wikipedia's host name.
    if not (code.isascii() and code.isalpha() and len(code) in (2, 3)):
        raise InputError(f"The language {code!r} should be a code such as en or ar.")
    return code.lower()
