"""Turns the driver's errors into ours, which name the cause and what to do."""

from neo4j.exceptions import (
    ClientError,
    DriverError,
    ForbiddenOnReadOnlyDatabase,
    Neo4jError,
    NotALeader,
    SessionExpired,
)

from claimeval.errors import ClaimEvalError, LimitError, QueryError, UnavailableError

NEW_LEADER = (NotALeader, ForbiddenOnReadOnlyDatabase, SessionExpired)
_UNAVAILABLE = ("Transaction.Terminated", "LockClientStopped")
"""Neo4j blames the client for these, though the statement was sound."""


def explained(error: DriverError | Neo4jError, uri: str, *, in_cluster: bool) -> ClaimEvalError:
    server = f"Neo4j at {uri}"
    if isinstance(error, NEW_LEADER) and in_cluster:
        return UnavailableError(f"{server} changed its leader or lost a server meanwhile. Try again.")
    if isinstance(error, DriverError):
        return UnavailableError(f"{server} does not answer. Is it running?")
    if isinstance(error, NEW_LEADER):
        return UnavailableError(
            f"{server} takes no writes: it is read-only, or not its cluster's leader. "
            "For a cluster, start NEO4J_URI with neo4j://."
        )
    code = error.code or ""
    if code.endswith("DatabaseNotFound"):
        return UnavailableError(f"{server} lacks that database. Check NEO4J_DATABASE. {error.message}")
    if code.endswith(_UNAVAILABLE) or "Bookmark" in code:
        return UnavailableError(f"{server} cannot serve this: {error.message}")
    if isinstance(error, ClientError):
        return QueryError(error.message)
    if "Memory" in code:
        return LimitError(f"Neo4j has too little memory for this: {error.message}")
    return UnavailableError(
        f"{server} failed: {error.message} If its disk is full, free space and restart it."
    )
