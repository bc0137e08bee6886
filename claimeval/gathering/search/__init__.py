"""The search providers, by name."""

from collections.abc import Iterable
from pkgutil import resolve_name

from claimeval import progress
from claimeval.errors import InputError
from claimeval.gathering.search.provider import Provider
from claimeval.gathering.settings import WebSettings

# Each name's module in this package, and its class. By default, the first that is set up is used.
# Documents lead, so that whoever works offline sends no claim out.
PROVIDERS = {
    "documents": "documents:Documents",
    "searxng": "searxng:Searxng",
    "serper": "google:Serper",
    "serpapi-google": "google:Serpapi",
    "serpapi-bing": "google:Serpapi",
    "tavily": "tavily:Tavily",
    "wikipedia": "wikipedia:Wikipedia",
    "fact-checks": "fact_checks:FactChecks",
}
DOCUMENTS, WIKIPEDIA, FACT_CHECKS = "documents", "wikipedia", "fact-checks"

_SHORT_NAMES = {"serpapi": "serpapi-google"}
_WIKIPEDIA_ALONE = (
    "No search service is set up, so only Wikipedia is searched. It covers settled facts and little news, "
    "and counts as one source. For the whole web, set CLAIMEVAL_SEARXNG_URL or CLAIMEVAL_SERPER_KEY."
)
_NO_CONTACT = "Wikipedia allows under two claims a minute until CLAIMEVAL_CONTACT has your e-mail address."


def provider_class(name: str) -> type[Provider]:
    return resolve_name(f"{__name__}.{PROVIDERS[name]}")


def listed(values: str | Iterable[str]) -> list[str]:
    """Return names that were given apart, or joined by commas or spaces."""
    joined = values if isinstance(values, str) else ",".join(values)
    return joined.replace(",", " ").split()


def provider_names(given: str | Iterable[str]) -> list[str]:
    """Check providers' names, and return them in their standard spelling."""
    names = list(dict.fromkeys(_SHORT_NAMES.get(name.lower(), name.lower()) for name in listed(given)))
    if unknown := [name for name in names if name not in PROVIDERS]:
        raise InputError(f"There is no search provider {unknown[0]!r}. Choose from {', '.join(PROVIDERS)}.")
    return names


def choose_providers(chosen: Iterable[str], settings: WebSettings, fact_checks: bool = True) -> list[str]:
    """Return the chosen providers, or else those of the setting, or else the default. All must be set up."""
    names = provider_names(chosen) or provider_names(settings.search or "") or _default(settings, fact_checks)
    for name in names:
        provider = provider_class(name)
        if (missing := provider.missing_setting(settings)) and not provider.works_without_key:
            raise InputError(f"To search with {name}, set {missing}.")
    if WIKIPEDIA in names and not settings.contact:
        progress.note(_NO_CONTACT)
    return names


def _default(settings: WebSettings, fact_checks: bool) -> list[str]:
    """Return the first provider that is set up. Fact checks cover few claims, so they are only an extra."""

    def is_set_up(name: str) -> bool:
        return not provider_class(name).missing_setting(settings)

    general = (name for name in PROVIDERS if name not in (WIKIPEDIA, FACT_CHECKS))
    names = [next(filter(is_set_up, general), WIKIPEDIA)]
    if fact_checks and names != [DOCUMENTS] and is_set_up(FACT_CHECKS):
        names.append(FACT_CHECKS)
    if names == [WIKIPEDIA]:
        progress.note(_WIKIPEDIA_ALONE)
    return names
