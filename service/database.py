"""A connection for a long-lived process, which outlasts the database's restarts."""

import math
import threading
import time

from pydantic import SecretStr

from claimeval.errors import ClaimEvalError, UnavailableError
from claimeval.localdb.home import Home, running_server
from claimeval.pipeline.connect import connect
from claimeval.settings import Settings
from claimeval.store.schema import ensure_schema
from claimeval.store.store import Store

PROBE_SECONDS = 1
PATIENCE_SECONDS = 5


class Database:
    """Connects on first use. It never starts the local server: whoever stopped that had a reason."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._store: Store | None = None
        self._login: Settings | None = None
        self._doubted = False
        self._lock = threading.Lock()
        self._probe = threading.Thread()
        self._probed_at = -math.inf

    def responsive_store(self) -> Store:
        """As `store`, but it gives up on a server that hangs, for which the driver would wait minutes.

        Requests share one probe a second. A time limit on their own queries would also end long, sound ones.
        """
        if self._store is not None:
            probe, started = self._recent_probe(self._store)
            probe.join(started + PATIENCE_SECONDS - time.monotonic())
            if probe.is_alive():
                raise UnavailableError(f"Neo4j at {self._store.uri} does not answer. It may be overloaded.")
        return self.store()

    def store(self) -> Store:
        if self._store is not None and not self._doubted:
            return self._store
        # Connecting happens outside the lock, so that requests do not queue behind each other's timeouts.
        login, known = self.login(), self._store
        if known is not None and login == self._login:
            ensure_schema(known)
            self._doubted = False
            return known
        return self._adopt(connect(login), login)

    def doubt(self) -> None:
        """After a failure, look again: the server may come back on another port, or empty."""
        self._doubted = True

    def login(self) -> Settings:
        """The settings, naming the server that is in use now."""
        if self._settings.neo4j_uri:
            return self._settings
        server = running_server(Home.of(self._settings))
        if server is None:
            raise UnavailableError("The local Neo4j is not running. `claimeval db start` starts it.")
        login = {
            "neo4j_uri": server.uri,
            "neo4j_username": server.username,
            "neo4j_password": SecretStr(server.password),
        }
        return self._settings.model_copy(update=login)

    def close(self) -> None:
        if self._store is not None:
            self._store.close()

    def _recent_probe(self, store: Store) -> tuple[threading.Thread, float]:
        with self._lock:
            if not self._probe.is_alive() and time.monotonic() > self._probed_at + PROBE_SECONDS:
                self._probe = threading.Thread(target=self._check, args=(store,), daemon=True)
                self._probed_at = time.monotonic()
                self._probe.start()
            return self._probe, self._probed_at

    def _check(self, store: Store) -> None:
        try:
            ensure_schema(store)
        except ClaimEvalError:
            self.doubt()

    def _adopt(self, store: Store, login: Settings) -> Store:
        with self._lock:
            if self._store is not None and login == self._login:
                store.close()
            else:
                self.close()
                self._store, self._login = store, login
            self._doubted = False
            return self._store
