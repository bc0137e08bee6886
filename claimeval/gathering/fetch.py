"""Fetches pages politely: robots.txt, a limit for each host, and the pauses that a host asks for."""

import hashlib
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Any, TypeVar
from urllib.parse import urljoin, urlsplit

import requests
from cachetools import TTLCache, cached
from protego import Protego

from claimeval.gathering.outcomes import ExcludedError, Status, WebError
from claimeval.gathering.session import RateLimit, Session
from claimeval.gathering.settings import PRODUCT
from claimeval.gathering.sites import NO_SITES, Sites
from claimeval.gathering.transport import Reply, send
from claimeval.reading.documents import read_document
from claimeval.reading.documents.document import Document, UnreadableError

T = TypeVar("T")

MAX_URL_BYTES = 3000
ROBOTS_BYTES = 512 * 1024
ROBOTS_REDIRECTS = 5
KEPT_ROBOTS = 2000
KEPT_PAGES = 300
KEPT_SECONDS = 600
DEFAULT_PAUSE_SECONDS = 1

_REDIRECTS = (301, 302, 303, 307, 308)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def fingerprint(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()


@dataclass(frozen=True)
class Page:
    url: str
    """Where the text came from, after any redirects."""
    document: Document
    hash: str
    fetched_at: str = field(default_factory=now)


class Fetcher:
    """Reads the pages of one gathering, each once. Threads may share it."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._settings = session.settings
        self._limits: dict[str, RateLimit] = {}
        self._robots = _remembering(self._read_robots, KEPT_ROBOTS)
        self._pages = _remembering(self._read_page, KEPT_PAGES)

    def read(self, url: str, excluded: Sites = NO_SITES) -> Page:
        """Return the page, or raise a `WebError` or an `UnreadableError` with the reason."""
        return self._pages(url, excluded)

    def _read_page(self, url: str, excluded: Sites) -> Page:
        limit, allowed = self._settings.fetch_bytes, partial(self._check_allowed, excluded)
        url, reply = self._follow(url, self._settings.fetch_redirects, limit, allowed)
        if reply.status != 200:
            raise reply.failure()
        if not reply.whole:
            raise WebError(f"the page is larger than {limit:,} bytes")
        document = read_document(reply.body, reply.headers.get("Content-Type", ""), self._session.check)
        return Page(url, document, fingerprint(reply.body))

    def _check_allowed(self, excluded: Sites, url: str) -> None:
        if url in excluded:
            raise ExcludedError("the page is on an excluded site")
        if not self._robots(_origin(url)).can_fetch(url, PRODUCT):
            raise WebError("robots.txt forbids it", Status.BLOCKED)

    def _read_robots(self, origin: str) -> Protego:
        """Read a site's rules. By RFC 9309, a missing file allows all pages, and a failing server none."""
        _, reply = self._follow(f"{origin}/robots.txt", ROBOTS_REDIRECTS, ROBOTS_BYTES, lambda _: None)
        if reply.status == 429 or reply.status >= 500:
            raise WebError(f"robots.txt cannot be read (HTTP {reply.status})", Status.BLOCKED)
        rules = Protego.parse(reply.body.decode("utf-8-sig", "replace") if reply.status < 300 else "")
        if delay := rules.crawl_delay(PRODUCT):
            self._rate_limit(origin).limit(1, min(delay, KEPT_SECONDS))
            self._rate_limit(origin).pause(delay if delay <= self._settings.longest_wait else 0)
        return rules

    def _follow(
        self, url: str, redirects: int, limit: int, check: Callable[[str], None]
    ) -> tuple[str, Reply]:
        """Follow redirects, calling `check` on each address. Return the last address and its reply."""
        seconds = self._settings.fetch_seconds
        for _ in range(redirects + 1):
            rate = self._rate_limit(_origin(url))
            check(url)
            reply = self._get(url, rate, limit, seconds)
            if reply.status not in _REDIRECTS or "Location" not in reply.headers:
                return url, reply
            seconds = max(seconds - reply.seconds, 0.001)
            url = _redirected(url, reply.headers["Location"])
        raise WebError(f"more than {redirects} redirects")

    def _get(self, url: str, rate: RateLimit, limit: int, seconds: float) -> Reply:
        """Send one request, and once more if the server asks for a pause."""
        request = requests.Request("GET", url, headers=self._session.headers)
        reach = self._settings.fetch_from
        for _ in range(2):
            with rate.turn():
                reply = send(request, self._session, reach=reach, max_bytes=limit, seconds=seconds)
                if reply.status != 429 and (reply.status != 503 or reply.retry_after is None):
                    break
                rate.pause(DEFAULT_PAUSE_SECONDS if reply.retry_after is None else reply.retry_after)
        return reply

    def _rate_limit(self, origin: str) -> RateLimit:
        fresh = RateLimit(self._session, self._settings.fetch_per_host)
        return self._limits.setdefault(origin.partition("://")[2], fresh)


def _remembering(find: Callable[..., T], size: int) -> Callable[..., T]:
    """Cache a function's recent results and failures. Threads that want the same one wait for the first."""

    @cached(TTLCache(size, KEPT_SECONDS), condition=threading.Condition())
    def outcome(*arguments: Any) -> T | Exception:
        try:
            return find(*arguments)
        except (WebError, UnreadableError) as error:
            return error

    def answer(*arguments: Any) -> T:
        if isinstance(found := outcome(*arguments), Exception):
            raise found
        return found

    return answer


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
