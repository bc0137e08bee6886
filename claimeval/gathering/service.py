"""Calls a JSON service that the operator chose: paced, tried again, and given up when it keeps failing."""

import json
from typing import Any

import requests
from pydantic import SecretStr

from claimeval.gathering.extract import one_line
from claimeval.gathering.outcomes import Status, WebError
from claimeval.gathering.pacing import Halt, Pace
from claimeval.gathering.settings import WebSettings
from claimeval.gathering.transport import Reply, send

TRIES = 3
FIRST_PAUSE_SECONDS = 0.5
FAILURES_IN_A_ROW = 8
REPLY_BYTES = 10_000_000
REPLY_SECONDS = 60
REASON_CHARACTERS = 300

Json = dict[str, Any]


class Service:
    """Its address is the operator's own, so it may be private. Redirects are never followed."""

    at_once = 4

    def __init__(self, name: str, settings: WebSettings, halt: Halt, key: SecretStr | None = None) -> None:
        self.name = name
        self.settings = settings
        self.key = key.get_secret_value() if key else ""
        self.pace = Pace(self.at_once, settings.longest_wait, halt)
        self._halt = halt
        self._headers = {"User-Agent": settings.user_agent}
        self._failures: list[WebError] = []

    def failure(self, reply: Reply, body: Json) -> WebError | None:
        """What is wrong with a reply, if anything. `body` is empty unless it was a JSON object."""
        return None if reply.status == 200 else reply.failure(str(body.get("error", "")))

    def call(self, request: requests.Request) -> Json:
        request.headers = {**request.headers, **self._headers}
        try:
            body = self._persist(request)
        except WebError as error:
            if error.passing or error.status != Status.FAILED:
                self._failures.append(error)
            # A service may quote the key that it refuses.
            reason = str(error).replace(self.key, "...") if self.key else str(error)
            raise WebError(f"{self.name}: {one_line(reason)[:REASON_CHARACTERS]}", error.status) from None
        self._failures = []
        return body

    def _persist(self, request: requests.Request) -> Json:
        tries = 0
        while True:
            with self.pace.turn():
                if len(failures := self._failures) >= FAILURES_IN_A_ROW:
                    raise WebError(str(failures[-1]), failures[-1].status)
                try:
                    return self._ask(request)
                except WebError as error:
                    tries += 1
                    if not error.passing or tries == TRIES:
                        raise
                    self.pace.pause(FIRST_PAUSE_SECONDS * 2 ** (tries - 1))

    def _ask(self, request: requests.Request) -> Json:
        reply = send(request, reach="any", max_bytes=REPLY_BYTES, seconds=REPLY_SECONDS, halt=self._halt)
        if not reply.whole:
            raise WebError(f"the reply is larger than {REPLY_BYTES:,} bytes")
        body = _json_object(reply.body)
        if failure := self.failure(reply, body or {}):
            self.pace.pause(reply.retry_after or 0)
            raise failure
        if body is None:
            raise WebError("the reply is not JSON; is the address right, or is a login page in the way?")
        return body


def _json_object(body: bytes) -> Json | None:
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
