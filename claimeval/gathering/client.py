"""Calls a search or translation service within its rate limit, with retries, until it keeps failing."""

import json
import re
import threading
from typing import Any, ClassVar, Literal

import requests

from claimeval.gathering.outcomes import Status, WebError
from claimeval.gathering.session import RateLimit, Session, SharedRateLimit
from claimeval.gathering.settings import WebSettings, service_settings
from claimeval.gathering.transport import Reply, send
from claimeval.reading.documents.document import one_line

TRIES = 3
FIRST_PAUSE_SECONDS = 0.5
FAILURES_IN_A_ROW = 8
REPLY_BYTES = 10_000_000
REPLY_SECONDS = 60
PATIENCE_SECONDS = 5
REASON_CHARACTERS = 300

Json = dict[str, Any]


class Service:
    """A client of a JSON API. The operator sets its address, which may be private, but may not redirect."""

    prefix: ClassVar[str]
    """The start of its settings' names: "serper" gives it CLAIMEVAL_SERPER_URL, _KEY and _PER_MINUTE."""
    needs: ClassVar[Literal["url", "key"] | None] = None
    """The setting that says that the operator has set it up."""
    url = ""
    per_minute = 0
    """The most requests in a minute; 0 for no limit."""
    at_once = 4

    def __init__(self, name: str, session: Session) -> None:
        settings = service_settings(self.prefix)
        self.name, self.session = name, session
        self.url = (settings.url or self.url).rstrip("/")
        self.public_url = re.sub("//[^/]*@", "//", self.url, count=1)
        """The address without any login in it, and so safe to store."""
        self.key = settings.key.get_secret_value() if settings.key else ""
        rate = self.per_minute if settings.per_minute is None else settings.per_minute
        self._limit = (
            SharedRateLimit(session, session.store, self.public_url.split("/")[2], self.at_once, rate)
            if session.store
            else RateLimit(session, self.at_once, rate)
        )
        self._failures: list[WebError] = []
        """The failures since the last call that worked."""

    @classmethod
    def missing_setting(cls, settings: WebSettings) -> str | None:
        """Return the variable that is still to be set, if any."""
        given = service_settings(cls.prefix)
        if cls.needs and not getattr(given, cls.needs):
            return f"CLAIMEVAL_{cls.prefix}_{cls.needs}".upper()
        return None if given.url or cls.url else f"CLAIMEVAL_{cls.prefix}_URL".upper()

    def failure(self, reply: Reply, body: Json) -> WebError | None:
        """Return what is wrong with a reply, if anything. `body` is empty unless it was a JSON object."""
        if reply.status in (401, 403) and self.needs == "key":
            return self.refused_key(body)
        return None if reply.status == 200 else reply.failure(error_text(body))

    def refused_key(self, body: Json) -> WebError:
        said = error_text(body).rstrip(".") or "the key was refused"
        return WebError(f"{said}. Check CLAIMEVAL_{self.prefix.upper()}_KEY.", Status.BLOCKED)

    def call(self, method: str, url: str, headers: dict[str, str] | None = None, **content: Any) -> Json:
        """Return the reply's JSON object, or its list under `items`. `content` is `params` or `json`."""
        request = requests.Request(method, url, self.session.headers | (headers or {}), **content)
        try:
            body = self._with_retries(request)
        except WebError as error:
            if error.is_outage:
                self._failures.append(error)
            raise WebError(self.without_key(str(error)), error.status, temporary=error.temporary) from None
        self._failures = []
        return body

    def without_key(self, said: str) -> str:
        """Make a service's own words safe to store. It may quote the key that it refuses."""
        return one_line(said.replace(self.key, "...") if self.key else said)[:REASON_CHARACTERS]

    def _with_retries(self, request: requests.Request) -> Json:
        waiting = f"Waiting for {self.name}, which is slow to answer or limits its rate."
        tries = 0
        while True:
            slow = threading.Timer(PATIENCE_SECONDS, self.session.note, [waiting])
            slow.start()
            try:
                with self._limit.turn(patient=True):
                    if len(failures := self._failures) >= FAILURES_IN_A_ROW:
                        raise WebError(str(failures[-1]), failures[-1].status)
                    return self._ask(request)
            except WebError as error:
                tries += 1
                if not error.temporary or tries == TRIES:
                    raise
                self.session.note(f"Trying {self.name} again: {self.without_key(str(error))}")
                self._limit.pause(FIRST_PAUSE_SECONDS * 2 ** (tries - 1))
            finally:
                slow.cancel()

    def _ask(self, request: requests.Request) -> Json:
        reply = send(request, self.session, reach="any", max_bytes=REPLY_BYTES, seconds=REPLY_SECONDS)
        if not reply.whole:
            raise WebError(f"the reply is larger than {REPLY_BYTES:,} bytes")
        body = _json_object(reply.body)
        if failure := self.failure(reply, body or {}):
            if reply.retry_after:
                self._limit.pause(reply.retry_after)
            raise failure
        if body is None:
            raise WebError("the reply is not JSON; is the address right, or is a login page in the way?")
        return body


def records(body: Json, name: str, optional: bool = False) -> list[Json]:
    """Return a reply's list of objects. A reply without it is a failure, and never an empty search.

    Some services leave an empty list out. Pass `optional` if the rest of the reply shows that it is theirs.
    """
    listed = body.get(name)
    if listed is None and optional:
        return []
    found = [record for record in listed if isinstance(record, dict)] if isinstance(listed, list) else []
    if not found and listed != []:
        raise WebError(f"the reply has no list of records under {name!r}; is the address right?")
    return found


def error_text(said: Any) -> str:
    """Return the cause that an error reply gives, under any of the usual names."""
    while isinstance(said, dict):
        said = said.get("error") or said.get("message") or said.get("detail")
    return str(said or "")


def _json_object(body: bytes) -> Json | None:
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return None
    return {"items": value} if isinstance(value, list) else value if isinstance(value, dict) else None
