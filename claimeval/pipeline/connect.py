"""Opens the database that the settings name."""

from claimeval.errors import UnavailableError
from claimeval.settings import Settings
from claimeval.store.schema import ensure_schema
from claimeval.store.store import Store


def connect(settings: Settings | None = None) -> Store:
    """The server at `NEO4J_URI`, or else the local one, which is started if need be and left running."""
    settings = settings or Settings.load()
    if settings.neo4j_uri:
        password = settings.neo4j_password.get_secret_value()
        return _open(settings.neo4j_uri, settings.neo4j_username, password, settings.neo4j_database)
    from claimeval.localdb.server import ensure_running, start_server

    server = ensure_running(settings)
    try:
        return _open(server.uri, server.username, server.password)
    except UnavailableError:
        # It may have just been killed. And once its disk has been full, it runs no query until restarted.
        server = start_server(settings)
        return _open(server.uri, server.username, server.password)


def _open(uri: str, username: str, password: str, database: str | None = None) -> Store:
    store = Store(uri, username, password, database)
    try:
        ensure_schema(store)
    except BaseException:
        store.close()
        raise
    return store
