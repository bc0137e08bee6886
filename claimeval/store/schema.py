"""Constraints, indexes and the version of the stored format."""

from claimeval.errors import StateError
from claimeval.store.statements import statement
from claimeval.store.store import Store

FORMAT_VERSION = 1


def ensure_schema(store: Store) -> None:
    """Prepare an empty database, and refuse one that a newer ClaimEval wrote."""
    version = store.read(statement("schema/read_format"))[0]["version"]
    if version is None:
        for definition in statement("schema/definitions").split(";")[:-1]:
            store.define(definition)
        store.write(statement("schema/write_format"), version=FORMAT_VERSION)
    elif version > FORMAT_VERSION:
        raise StateError(
            f"The store at {store.uri} has format version {version}, and this ClaimEval reads up to "
            f"{FORMAT_VERSION}. Upgrade ClaimEval."
        )


def ping(store: Store) -> None:
    """Raise unless the database runs queries; after a full disk it still accepts connections."""
    store.read(statement("schema/ping"))
