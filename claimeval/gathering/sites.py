"""Sites that a gathering leaves out."""

from collections.abc import Iterable
from importlib.resources import files

from claimeval.errors import InputError
from claimeval.sources import host_and_path, locate

FACT_CHECKERS = "fact-checkers"


class Sites:
    """Each entry is a host, which covers its subdomains, or a host and the start of a path."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._sections: list[tuple[str, str]] = []
        for entry in entries:
            for site in _fact_checkers() if entry.lower() == FACT_CHECKERS else [entry]:
                host, path = _place(site.removeprefix("*."))
                if "." not in host:
                    raise InputError(
                        f"Cannot exclude {site!r}. Give a site such as example.org or example.org/blog, "
                        f"or the word {FACT_CHECKERS}."
                    )
                self._sections.append((f".{host.removeprefix('www.')}", path))

    def __contains__(self, url: str) -> bool:
        host, path = _place(url)
        return any(f".{host}".endswith(site) and path.startswith(start) for site, start in self._sections)


def _place(url: str) -> tuple[str, str]:
    """An archived copy is in the same place as its original."""
    host, path = host_and_path(locate(url).page)
    return host, path.lower().rstrip("/") + "/"


def _fact_checkers() -> list[str]:
    lines = files(__package__).joinpath("fact-checkers.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]
