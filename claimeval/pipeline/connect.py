"""Finds and opens the database that the settings name."""

from contextlib import suppress

from claimeval.errors import UnavailableError
from claimeval.localdb.home import Home, running_server
from claimeval.settings import Settings
from claimeval.store.schema import ensure_schema, ping
from claimeval.store.store import Store


def connect(settings: Settings | None = None) -> Store:
    """Open the server at `NEO4J_URI`, or else the local one, which is started if need be and left running."""
    settings = settings or Settings.load()
    if settings.neo4j_uri:
        return _with_schema(settings)
    # A server that seems to run may have just been killed, or may need a restart after a full disk.
    with suppress(UnavailableError):
        return _with_schema(find_login(settings))
    from claimeval.localdb.server import ensure_running

    return _with_schema(ensure_running(settings).login(settings))


def find_login(settings: Settings) -> Settings:
    """Settings whose `NEO4J_*` values name the server in use. Raises if the local one is not running."""
    if settings.neo4j_uri:
        return settings
    if server := running_server(Home.of(settings)):
        return server.login(settings)
    raise UnavailableError("The local Neo4j is not running. `claimeval db start` starts it.")


def store_at(login: Settings) -> Store:
    """A store for the server that the `NEO4J_*` values name. Nothing is sent to it yet."""
    password = login.neo4j_password.get_secret_value()
    return Store(str(login.neo4j_uri), login.neo4j_username, password, login.neo4j_database)


def database_problem(settings: Settings) -> str | None:
    """Why the server in use runs no query, or None if it does. Nothing is started or changed."""
    try:
        with store_at(find_login(settings)) as store:
            ping(store)
    except UnavailableError as error:
        return str(error)
    return None


def _with_schema(login: Settings) -> Store:
    store = store_at(login)
    try:
        ensure_schema(store)
    except BaseException:
        store.close()
        raise
    return store
