"""Opens the database that the settings name."""

from claimeval.graph.schema import ensure_schema
from claimeval.graph.store import Store
from claimeval.settings import Settings


def connect(settings: Settings | None = None) -> Store:
    """The server at `NEO4J_URI`, or else the local one, which is started if need be and left running."""
    settings = settings or Settings.load()
    if settings.neo4j_uri:
        password = settings.neo4j_password.get_secret_value()
        store = Store(settings.neo4j_uri, settings.neo4j_username, password, settings.neo4j_database)
    else:
        from claimeval.localdb.server import ensure_running

        server = ensure_running(settings)
        store = Store(server.uri, server.username, server.password)
    try:
        ensure_schema(store)
    except BaseException:
        store.close()
        raise
    return store
