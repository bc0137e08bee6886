"""Sends one HTTP request, bounded in size and time.

It goes straight to an adapter of `requests`. A session would read a redirect's body without limit, and take
passwords from the environment.
"""

import logging
import os
import re
import socket
import threading
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter
from requests_hardened.ip_filter import InvalidIPAddress, get_ip_address
from requests_hardened.ip_filter_adapter import IPFilterAdapter

from claimeval.gathering.outcomes import Status, WebError
from claimeval.gathering.session import Session

CONNECT_SECONDS = 5
CHUNK_BYTES = 65_536

_INNER_NAME = re.compile(
    r"(?:^[^.]*|\.(?:local|localhost|localdomain|internal|intranet|lan|home|corp|arpa|\d\w*))\.?$"
)
_REASONS: dict[type[Exception], str] = {
    requests.exceptions.ProxyError: "the proxy refused or cannot be reached (see HTTPS_PROXY and NO_PROXY)",
    requests.exceptions.InvalidSchema: "a SOCKS proxy needs the package PySocks",
    requests.exceptions.SSLError: "no secure connection could be made",
    requests.Timeout: "the server did not answer in time",
    urllib3.exceptions.ReadTimeoutError: "the server did not answer in time",
    requests.ConnectionError: "the server cannot be reached",
    ValueError: "the address is not valid",
    urllib3.exceptions.HTTPError: "the reply was broken or cut short",
    OSError: "the connection failed",
}


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    body: bytes
    whole: bool
    """False if the body was cut at the limit."""
    seconds: float

    @property
    def retry_after(self) -> float | None:
        """The pause that the server asks for, whether it gave seconds or a date."""
        try:
            return urllib3.Retry().parse_retry_after(self.headers["Retry-After"])
        except (KeyError, ValueError, OverflowError, urllib3.exceptions.InvalidHeader):
            return None

    def failure(self, said: str = "") -> WebError:
        """Return the usual meaning of an error status. `said` is the server's own explanation."""
        reason = f"HTTP {self.status}: {said}" if said else f"HTTP {self.status}"
        if self.status == 429:
            return WebError(reason, Status.THROTTLED, temporary=True)
        if self.status in (401, 403, 451):
            return WebError(reason, Status.BLOCKED)
        return WebError(reason, temporary=self.status >= 500)


class _Cuttable(HTTPAdapter):
    """Lets another thread end the request: a time-out of `requests` starts again with each byte."""

    was_cut = False
    _socket: socket.socket | None = None

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        adapter = self

        class Connection(pool.ConnectionCls):
            def connect(self) -> None:
                super().connect()
                adapter._socket = self.sock
                if adapter.was_cut:
                    adapter.cut()

        pool.ConnectionCls = Connection
        return pool

    def cut(self) -> None:
        self.was_cut = True
        if self._socket is not None:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)


class _Guarded(_Cuttable, IPFilterAdapter):
    """Resolves the name, refuses a private address, and connects to the address that it checked."""


class _Proxied(_Cuttable):
    """Refuses a private address, and then lets the proxy connect by name."""

    def __init__(self, allow_loopback: bool) -> None:
        super().__init__()
        self._allow_loopback = allow_loopback

    def get_connection_with_tls_context(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        host = urlsplit(request.url).hostname or ""
        try:
            get_ip_address(host, 0, self._allow_loopback)
        except socket.gaierror:
            # Behind a proxy, often only the names of the inner network can be looked up.
            if _INNER_NAME.search(host):
                raise InvalidIPAddress(host) from None
        return super().get_connection_with_tls_context(request, *args, **kwargs)


def _proxies(url: str) -> dict[str, str]:
    try:
        proxies = requests.utils.get_environ_proxies(url)
        return proxies if requests.utils.select_proxy(url, proxies) else {}
    except ValueError:
        raise WebError("the address is not valid") from None


def send(request: requests.Request, session: Session, *, reach: str, max_bytes: int, seconds: float) -> Reply:
    """Send a request and follow no redirect. `reach` takes the values of the setting `fetch_from`."""
    secure = str(request.url).lower().startswith("https:")
    proxies, loopback = _proxies(str(request.url)), reach == "loopback"
    adapter = _Cuttable() if reach == "any" else _Proxied(loopback) if proxies else _Guarded(secure, loopback)
    deadline = threading.Timer(seconds, adapter.cut)
    with closing(adapter), session.on_cancel(adapter.cut):
        deadline.start()
        try:
            outcome = _exchange(adapter, request, proxies, max_bytes, seconds)
        finally:
            deadline.cancel()
    session.check()
    if adapter.was_cut:
        raise WebError("the server did not answer in time", temporary=True)
    if isinstance(outcome, WebError):
        raise outcome
    return outcome


def _exchange(
    adapter: HTTPAdapter, request: requests.Request, proxies: dict[str, str], limit: int, seconds: float
) -> Reply | WebError:
    # Errors are returned, not chained: those of `requests` quote the URL, which may hold a key.
    started = time.monotonic()
    verify = os.environ.get("REQUESTS_CA_BUNDLE") or True
    timeout = (min(CONNECT_SECONDS, seconds), seconds)
    try:
        prepared = request.prepare()
        prepared.headers.update({"Accept": "*/*", "Accept-Encoding": "gzip, deflate"})
        with adapter.send(prepared, stream=True, timeout=timeout, verify=verify, proxies=proxies) as response:
            body = bytearray()
            while len(body) <= limit and (chunk := response.raw.read(CHUNK_BYTES, decode_content=True)):
                body += chunk
    except InvalidIPAddress:
        return WebError("the address is private (see CLAIMEVAL_FETCH_FROM)", Status.BLOCKED)
    except tuple(_REASONS) as error:
        reason = next(reason for kind, reason in _REASONS.items() if isinstance(error, kind))
        return WebError(reason, temporary=not isinstance(error, ValueError))
    elapsed = time.monotonic() - started
    return Reply(response.status_code, response.headers, bytes(body[:limit]), len(body) <= limit, elapsed)


def _hide_keys(record: logging.LogRecord) -> bool:
    record.msg, record.args = re.sub(r"key=[^&\s]+", "key=...", record.getMessage()), ()
    return True


# SerpApi takes its key in the URL, and urllib3 logs URLs.
for _name in ("urllib3.connection", "urllib3.connectionpool"):
    logging.getLogger(_name).addFilter(_hide_keys)
logging.getLogger("requests_hardened").addHandler(logging.NullHandler())
