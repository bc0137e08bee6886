"""Hands the ids of tasks to workers through Huey: on SQLite, or on Redis for workers on other machines."""

import logging
import sqlite3
from functools import cached_property
from hashlib import sha256

from huey import RedisHuey, SqliteHuey
from huey.api import Huey
from redis import ConnectionPool, RedisError

from claimeval.errors import InputError
from claimeval.service.settings import ServiceSettings
from claimeval.settings import Settings

QUEUE_ERRORS = (RedisError, sqlite3.Error, OSError)
REDIS_SECONDS = 2

_log = logging.getLogger(__name__)


class JobQueue:
    """Holds plain ids, never pickles, so whoever can write to Redis still cannot run code in a worker.

    Pieces have a queue of their own, so that a new job never waits behind a big job's pieces.
    """

    def __init__(self, settings: Settings, options: ServiceSettings, pieces: bool = False) -> None:
        self.pieces = pieces
        self._settings, self._redis_url = settings, options.redis_url

    def put(self, *task_ids: str) -> None:
        """A failure loses nothing: the task's record is in Neo4j, and workers queue it again."""
        try:
            for task_id in task_ids:
                self.huey.storage.enqueue(task_id.encode())
        except QUEUE_ERRORS as error:
            _log.warning("Job %s waits until the queue is back: %s", task_ids[0], error)

    def take(self) -> str | None:
        message = self.huey.storage.dequeue()
        return None if message is None else bytes(message).decode(errors="replace")

    def check(self) -> None:
        """Refuse a malformed address now. A Redis that is down may yet come up."""
        self._redis_pool()

    def is_empty(self) -> bool:
        return not self.huey.pending_count()

    @cached_property
    def huey(self) -> Huey:
        suffix = "pieces" if self.pieces else ""
        if pool := self._redis_pool():
            return RedisHuey(f"claimeval{suffix}", connection_pool=pool, blocking=False, results=False)
        # Services on different databases may share a home.
        database = f"{self._settings.neo4j_uri} {self._settings.neo4j_database}"
        home = self._settings.home
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        name = sha256(database.encode()).hexdigest()[:16] + suffix
        return SqliteHuey(name, filename=str(home / "queue.sqlite"), results=False)

    def _redis_pool(self) -> ConnectionPool | None:
        if self._redis_url is None:
            return None
        try:
            url = self._redis_url.get_secret_value()
            return ConnectionPool.from_url(
                url, socket_timeout=REDIS_SECONDS, socket_connect_timeout=REDIS_SECONDS
            )
        except ValueError:
            raise InputError("CLAIMEVAL_REDIS_URL should look like redis://host:6379/0.") from None
