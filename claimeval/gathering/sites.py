"""Sites that a gathering leaves out."""

from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files

from claimeval.errors import InputError
from claimeval.sources import host_and_path, locate

FACT_CHECKERS = "fact-checkers"


@dataclass(frozen=True)
class Sites:
    sections: tuple[tuple[str, str], ...]
    """Each is a host, which covers its subdomains, and the start of a path."""

    def __contains__(self, url: str) -> bool:
        host, path = _place(url)
        return any(f".{host}".endswith(site) and path.startswith(start) for site, start in self.sections)


NO_SITES = Sites(())


@lru_cache(maxsize=100)
def sites_of(*entries: str) -> Sites:
    sections = []
    for entry in entries:
        for site in _fact_checkers() if entry.lower() == FACT_CHECKERS else [entry]:
            host, path = _place(site.removeprefix("*."))
            if "." not in host:
                raise InputError(
                    f"Cannot exclude {site!r}. Give a site such as example.org or example.org/blog, "
                    f"or the word {FACT_CHECKERS}."
                )
            sections.append((f".{host.removeprefix('www.')}", path))
    return Sites(tuple(sections))


def _place(url: str) -> tuple[str, str]:
    """An archived copy is in the same place as its original."""
    host, path = host_and_path(locate(url).page)
    return host, path.lower().rstrip("/") + "/"


def _fact_checkers() -> list[str]:
    lines = files(__package__).joinpath("fact-checkers.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]
