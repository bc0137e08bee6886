"""The sites that a gathering leaves out."""

import re
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from urllib.parse import unquote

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
    """Return the sites that entries such as example.org/blog, *.gov or fact-checkers stand for."""
    lists = (_fact_checkers() if entry.lower() == FACT_CHECKERS else [entry] for entry in entries)
    return Sites(tuple(_section(site) for sites in lists for site in sites))


def _section(site: str) -> tuple[str, str]:
    """Refuse what is no site, since it would silently exclude nothing."""
    bare = re.sub(r"^\*?\.|/\*$", "", site)
    host, path = _place(bare)
    is_ending = site.startswith((".", "*."))
    if not re.fullmatch(r"\w[\w./-]*", host) or "*" in path or not ("." in host or is_ending):
        raise InputError(
            f"Cannot exclude {site!r}. Give a site such as example.org, example.org/blog or *.gov, "
            f"or the word {FACT_CHECKERS}."
        )
    return f".{host.removeprefix('www.')}", path


def _place(url: str) -> tuple[str, str]:
    """Return a URL's host and path. An archived copy has those of its original."""
    host, path = host_and_path(locate(url).page)
    return host.lower(), unquote(path).lower().rstrip("/") + "/"


def _fact_checkers() -> list[str]:
    lines = files(__package__).joinpath("fact-checkers.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]
