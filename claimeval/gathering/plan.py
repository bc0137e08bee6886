"""The options of a gathering, which are checked before anything is sent or stored."""

import datetime
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from claimeval.errors import InputError
from claimeval.files.dates import first_day
from claimeval.gathering.search import DOCUMENTS, choose_providers, listed, provider_names
from claimeval.gathering.search.folder import Folder
from claimeval.gathering.settings import WebSettings
from claimeval.gathering.sites import FACT_CHECKERS, sites_of
from claimeval.gathering.translate import Translator
from claimeval.reading.documents.document import one_line

PLACEHOLDER = "{claim}"
OWN_DATE = "claim"
_UNSET = ("none", ["none"], ("none",))
# To a search engine, quotes demand a phrase, a leading minus excludes a word, and so on.
_OPERATOR = re.compile(
    r"""["“”„«»|*]"""
    r"|(?i:(?<=\bsite)|(?<=url)|(?<=title)|(?<=\bintext)|(?<=filetype)|(?<=before)|(?<=after)):(?=\S)"
)
_SIGN = re.compile(r"(?<![^\s(])[-+~]+(?=\S)")
_CONNECTIVE = re.compile(r"\b(?:AND|OR|NOT)\b")


@dataclass(frozen=True)
class Plan:
    """The options that a category remembers."""

    search: tuple[str, ...] = ()
    """Empty for the providers that the settings give."""
    query: str = PLACEHOLDER
    before: str | None = None
    exclude: tuple[str, ...] = ()
    language: str | None = None
    snippets: bool = False
    translate: bool = False

    def changed(self, **options: Any) -> Self:
        """Return the plan with those options that are not None. The word `none` restores a default."""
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
        """Fill in the template. Search operators are taken out of the claim, but not out of the template."""
        # Signs go last, since taking out an operator may bring one to the start of a word.
        words = _CONNECTIVE.sub(lambda word: word[0].lower(), _SIGN.sub(" ", _OPERATOR.sub(" ", claim)))
        return self.query.replace(PLACEHOLDER, one_line(words))

    def cut_off(self, claim_date: str | None) -> datetime.date | None:
        """Return the first day whose pages are left out, if any."""
        day = claim_date if self.before == OWN_DATE else self.before
        return first_day(day) if day else None


@dataclass(frozen=True)
class Search:
    """A plan that is ready to run, with its providers and this machine's settings."""

    plan: Plan
    providers: list[str]
    settings: WebSettings
    given: frozenset[str]
    """The names of the options that the caller gave."""
    folder: Folder | None
    """The documents as they are now, if they are searched."""

    @classmethod
    def of(cls, remembered: Plan, documents: str | Path | None = None, **options: Any) -> Self:
        """Apply `options` to a plan. Raise `InputError` if something that it needs is not set up."""
        settings = WebSettings.load(documents=documents or None)
        if documents:
            named = options.get("search") or ()
            options["search"] = [*([] if named in _UNSET else listed(named)), DOCUMENTS]
        plan = remembered.changed(**options)
        sites_of(*plan.exclude)  # A remembered entry may be one that is no longer accepted.
        if plan.translate and (missing := Translator.missing_setting(settings)):
            raise InputError(f"To translate, set {missing} to a LibreTranslate server.")
        providers = choose_providers(plan.search, settings, FACT_CHECKERS not in map(str.lower, plan.exclude))
        folder = Folder(settings.documents) if settings.documents and DOCUMENTS in providers else None
        given = frozenset(name for name, value in options.items() if value is not None)
        return cls(plan, providers, settings, given, folder)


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
    sites_of(*sites)
    return sites


def _language(code: str) -> str:
    # It becomes part of Wikipedia's host name.
    if not (code.isascii() and code.isalpha() and len(code) in (2, 3)):
        raise InputError(f"The language {code!r} should be a code such as en or ar.")
    return code.lower()
