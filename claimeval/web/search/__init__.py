"""The search providers, by name."""

from collections.abc import Callable, Iterable

from claimeval.errors import InputError
from claimeval.web.pacing import Halt
from claimeval.web.search.documents import Documents
from claimeval.web.search.provider import Provider
from claimeval.web.search.searxng import Searxng
from claimeval.web.search.serpapi import Serpapi
from claimeval.web.search.serper import Serper
from claimeval.web.search.wikipedia import Wikipedia
from claimeval.web.settings import WebSettings

PROVIDERS: dict[str, Callable[[str, WebSettings, Halt], Provider]] = {
    "documents": Documents,
    "searxng": Searxng,
    "serper": Serper,
    "serpapi-google": Serpapi,
    "serpapi-bing": Serpapi,
    "wikipedia": Wikipedia,
}
_SHORT_NAMES = {"serpapi": "serpapi-google"}


def provider_names(given: Iterable[str]) -> list[str]:
    """The names in their one spelling."""
    names = list(dict.fromkeys(_SHORT_NAMES.get(name.lower(), name.lower()) for name in given))
    if unknown := [name for name in names if name not in PROVIDERS]:
        raise InputError(f"There is no search provider {unknown[0]!r}. Choose from {', '.join(PROVIDERS)}.")
    return names


def default_provider(settings: WebSettings) -> str:
    """The first that is set up. Documents lead, so that whoever works offline sends no claim out."""
    ready = {
        "documents": settings.documents,
        "searxng": settings.searxng_url,
        "serper": settings.serper_key,
        "serpapi-google": settings.serpapi_key,
    }
    return next((name for name, setting in ready.items() if setting), "wikipedia")
