"""Constraints, indexes and the version of the stored format."""

from claimeval.errors import StateError
from claimeval.store.statements import statement
from claimeval.store.store import Store

FORMAT_VERSION = 2


def ensure_schema(store: Store) -> None:
    """Create the constraints and indexes that are missing, and upgrade an older store.

    Refuses a store that a newer ClaimEval wrote.
    """
    (stored,) = store.read(statement("schema/read_format"))
    version = stored["version"] or FORMAT_VERSION
    if version > FORMAT_VERSION:
        raise StateError(
            f"The store at {store.uri} has format version {version}, and this ClaimEval reads up to "
            f"{FORMAT_VERSION}. Upgrade ClaimEval."
        )
    if version < FORMAT_VERSION:
        # It kept users' own :Category nodes from sharing a name, and stands in the way of the new index.
        store.write(statement("migration/drop_constraint"))
    if missing := [text for text in _definitions() if text not in (stored["definitions"] or ())]:
        for definition in missing:
            store.define(definition)
        store.write(statement("schema/write_format"), version=version, definitions=missing)
    if version < FORMAT_VERSION:
        from claimeval.store.migration import migrate

        migrate(store)
        store.write(statement("schema/write_format"), version=FORMAT_VERSION, definitions=[])


def _definitions() -> list[str]:
    return [text.strip() for text in statement("schema/definitions").split(";")[:-1]]


def ping(store: Store) -> None:
    """Raise unless the database runs queries; after a full disk it still accepts connections."""
    store.read(statement("schema/ping"))
