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
from claimeval.store.jobs import is_piece

QUEUE_ERRORS = (RedisError, sqlite3.Error, OSError)
REDIS_SECONDS = 2

_log = logging.getLogger(__name__)


class JobQueue:
    """Holds plain ids, never pickles, so whoever can write to Redis still cannot run code in a worker.

    Jobs and pieces wait separately, so that a new job never waits behind a big job's pieces.
    """

    def __init__(self, settings: Settings, options: ServiceSettings) -> None:
        self._settings = settings
        self._redis = _redis_pool(options.redis_url.get_secret_value()) if options.redis_url else None

    def put(self, *task_ids: str) -> None:
        """A failure loses nothing: the task's record is in Neo4j, and workers queue it again."""
        try:
            for task_id in task_ids:
                self._queues[is_piece(task_id)].storage.enqueue(task_id.encode())
        except QUEUE_ERRORS as error:
            _log.warning("Job %s waits until the queue is back: %s", task_ids[0], error)

    def take(self, pieces: bool) -> str | None:
        """The id of the next piece, or else of the next job. None if none waits."""
        message = self._queues[pieces].storage.dequeue()
        return None if message is None else bytes(message).decode(errors="replace")

    def is_empty(self, pieces: bool) -> bool:
        return not self._queues[pieces].pending_count()

    @cached_property
    def _queues(self) -> dict[bool, Huey]:
        """Opened on first use, because a SQLite connection must not be carried across a fork."""
        return {False: self._open(""), True: self._open("pieces")}

    def _open(self, suffix: str) -> Huey:
        if self._redis:
            return RedisHuey(f"claimeval{suffix}", connection_pool=self._redis, blocking=False, results=False)
        # Services on different databases may share a home.
        database = f"{self._settings.neo4j_uri} {self._settings.neo4j_database}"
        home = self._settings.home
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        name = sha256(database.encode()).hexdigest()[:16] + suffix
        return SqliteHuey(name, filename=str(home / "queue.sqlite"), results=False)


def _redis_pool(url: str) -> ConnectionPool:
    """It connects on first use, so only a malformed address is refused here."""
    try:
        return ConnectionPool.from_url(
            url, socket_timeout=REDIS_SECONDS, socket_connect_timeout=REDIS_SECONDS
        )
    except ValueError:
        raise InputError("CLAIMEVAL_REDIS_URL should look like redis://host:6379/0.") from None
