"""Fetches pages politely: robots.txt, a limit for each host, and the pauses that a host asks for."""

import time
from collections.abc import Callable
from functools import partial
from urllib.parse import urljoin, urlsplit

import requests
from protego import Protego

from claimeval.gathering.extract import Page, read_page
from claimeval.gathering.outcomes import Status, WebError
from claimeval.gathering.pacing import Halt, Pace, Shared
from claimeval.gathering.settings import PRODUCT, WebSettings
from claimeval.gathering.sites import Sites
from claimeval.gathering.transport import Reply, send

MAX_URL_BYTES = 3000
ROBOTS_BYTES = 512 * 1024
ROBOTS_REDIRECTS = 5
KEPT_ROBOTS = 2000
KEPT_PAGES = 300
KEPT_SECONDS = 600
DEFAULT_PAUSE_SECONDS = 1

_REDIRECTS = (301, 302, 303, 307, 308)


class ExcludedError(WebError):
    """The page has moved to an excluded site, so its snippet may not be used either."""


class Fetcher:
    """One gathering's view of the web. Threads may share it."""

    def __init__(self, settings: WebSettings, halt: Halt, excluded: Sites) -> None:
        self._settings = settings
        self._halt = halt
        self._excluded = excluded
        self._headers = {"User-Agent": settings.user_agent}
        self._paces: dict[str, Pace] = {}
        self._robots = Shared(self._read_robots, KEPT_ROBOTS, KEPT_SECONDS)
        self._pages = Shared(self._read_page, KEPT_PAGES, KEPT_SECONDS)

    def read(self, url: str) -> Page:
        """The page, or a `WebError` that says why not."""
        return self._pages(url)

    def _read_page(self, url: str) -> Page:
        limit = self._settings.fetch_bytes
        url, reply = self._follow(url, self._settings.fetch_redirects, limit, self._check_allowed)
        if reply.status != 200:
            raise reply.failure()
        if not reply.whole:
            raise WebError(f"the page is larger than {limit:,} bytes")
        check = partial(self._check_time, time.thread_time() + self._settings.fetch_seconds)
        return read_page(url, reply.body, reply.headers.get("Content-Type", ""), check)

    def _check_time(self, deadline: float) -> None:
        self._halt.check()
        if time.thread_time() > deadline:
            raise WebError("the page takes too long to read")

    def _check_allowed(self, url: str) -> None:
        if url in self._excluded:
            raise ExcludedError("the page is on an excluded site")
        if not self._robots(_origin(url)).can_fetch(url, PRODUCT):
            raise WebError("robots.txt forbids it", Status.BLOCKED)

    def _read_robots(self, origin: str) -> Protego:
        """By RFC 9309, no file allows everything, and a server that fails allows nothing."""
        _, reply = self._follow(f"{origin}/robots.txt", ROBOTS_REDIRECTS, ROBOTS_BYTES, lambda _: None)
        if reply.status == 429 or reply.status >= 500:
            raise WebError(f"robots.txt cannot be read (HTTP {reply.status})", Status.BLOCKED)
        rules = Protego.parse(reply.body.decode("utf-8-sig", "replace") if reply.status < 300 else "")
        self._pace(origin).limit(1, rules.crawl_delay(PRODUCT) or 0)
        return rules

    def _follow(
        self, url: str, redirects: int, limit: int, check: Callable[[str], None]
    ) -> tuple[str, Reply]:
        seconds = self._settings.fetch_seconds
        for _ in range(redirects + 1):
            pace = self._pace(_origin(url))
            check(url)
            reply = self._get(url, pace, limit, seconds)
            if reply.status not in _REDIRECTS or "Location" not in reply.headers:
                return url, reply
            seconds = max(seconds - reply.seconds, 0.001)
            url = _redirected(url, reply.headers["Location"])
        raise WebError(f"more than {redirects} redirects")

    def _get(self, url: str, pace: Pace, limit: int, seconds: float) -> Reply:
        request = requests.Request("GET", url, headers=self._headers)
        reach = self._settings.fetch_from
        for _ in range(2):
            with pace.turn():
                reply = send(request, reach=reach, max_bytes=limit, seconds=seconds, halt=self._halt)
                if reply.status != 429 and (reply.status != 503 or reply.retry_after is None):
                    break
                pace.pause(DEFAULT_PAUSE_SECONDS if reply.retry_after is None else reply.retry_after)
        return reply

    def _pace(self, origin: str) -> Pace:
        fresh = Pace(self._settings.fetch_per_host, self._settings.longest_wait, self._halt)
        return self._paces.setdefault(origin.partition("://")[2], fresh)


def _origin(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise WebError("the address is not valid") from error
    # Parsers disagree on the host after a password or a backslash, so the wrong site could be credited.
    if parts.scheme not in ("http", "https") or not parts.hostname or {"@", "\\"} & set(parts.netloc):
        raise WebError("the address is not a plain http or https one")
    if len(url.encode()) > MAX_URL_BYTES:
        raise WebError(f"the address is longer than {MAX_URL_BYTES:,} bytes")
    return f"{parts.scheme}://{parts.netloc.lower()}"


def _redirected(url: str, location: str) -> str:
    try:
        # Headers arrive as Latin-1, and servers write UTF-8 in them.
        return urljoin(url, location.encode("latin-1").decode(errors="replace"))
    except ValueError as error:
        raise WebError("the page redirects to an address that is not valid") from error
