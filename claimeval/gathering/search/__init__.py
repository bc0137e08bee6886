"""The search providers, by name."""

from collections.abc import Callable, Iterable

from claimeval import progress
from claimeval.errors import InputError
from claimeval.gathering.pacing import Halt
from claimeval.gathering.search.documents import Documents
from claimeval.gathering.search.provider import Provider
from claimeval.gathering.search.searxng import Searxng
from claimeval.gathering.search.serpapi import Serpapi
from claimeval.gathering.search.serper import Serper
from claimeval.gathering.search.wikipedia import Wikipedia
from claimeval.gathering.settings import WebSettings

PROVIDERS: dict[str, Callable[[str, WebSettings, Halt], Provider]] = {
    "documents": Documents,
    "searxng": Searxng,
    "serper": Serper,
    "serpapi-google": Serpapi,
    "serpapi-bing": Serpapi,
    "wikipedia": Wikipedia,
}
# In order of preference. Documents lead, so that whoever works offline sends no claim out.
_NEEDED_SETTING = {
    "documents": "documents",
    "searxng": "searxng_url",
    "serper": "serper_key",
    "serpapi-google": "serpapi_key",
    "serpapi-bing": "serpapi_key",
}
_SHORT_NAMES = {"serpapi": "serpapi-google"}
_WIKIPEDIA_ALONE = (
    "No search service is set up, so only Wikipedia is searched. It covers settled facts and little news, "
    "and counts as one source. For the whole web, set CLAIMEVAL_SEARXNG_URL or CLAIMEVAL_SERPER_KEY."
)
_NO_CONTACT = "Wikipedia allows under two claims a minute until CLAIMEVAL_CONTACT has your e-mail address."


def listed(values: str | Iterable[str]) -> list[str]:
    """Names, given apart or joined by commas."""
    joined = values if isinstance(values, str) else ",".join(values)
    return joined.replace(",", " ").split()


def provider_names(given: str | Iterable[str]) -> list[str]:
    """The names in their one spelling."""
    names = list(dict.fromkeys(_SHORT_NAMES.get(name.lower(), name.lower()) for name in listed(given)))
    if unknown := [name for name in names if name not in PROVIDERS]:
        raise InputError(f"There is no search provider {unknown[0]!r}. Choose from {', '.join(PROVIDERS)}.")
    return names


def choose_providers(chosen: Iterable[str], settings: WebSettings) -> list[str]:
    """Those chosen, else those of the setting, else the first that is set up."""
    ready = [name for name, setting in _NEEDED_SETTING.items() if getattr(settings, setting)]
    names = provider_names(chosen) or provider_names(settings.search or "") or ready[:1]
    for name in names:
        if name in _NEEDED_SETTING and name not in ready:
            raise InputError(f"To search with {name}, set CLAIMEVAL_{_NEEDED_SETTING[name].upper()}.")
    if not names:
        progress.note(_WIKIPEDIA_ALONE)
        names = ["wikipedia"]
    if "wikipedia" in names and not settings.contact:
        progress.note(_NO_CONTACT)
    return names
