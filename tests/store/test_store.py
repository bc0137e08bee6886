"""The connection to Neo4j: which database it uses, and what it does when a cluster changes its leader."""

import neo4j
import pytest
from neo4j.exceptions import Neo4jError, SessionExpired

from claimeval.errors import UnavailableError
from claimeval.store import store as module
from claimeval.store.store import Store


def opened(settings, scheme="bolt", database=None):
    uri = settings.neo4j_uri.replace("bolt", scheme)
    return Store(uri, settings.neo4j_username, settings.neo4j_password.get_secret_value(), database)


def not_a_leader():
    return Neo4jError._hydrate_neo4j(code="Neo.ClientError.Cluster.NotALeader", message="No longer.")


def failing_once(error):
    """Work that meets the error which a cluster would raise. One server never does."""
    errors = [error]

    def work(transaction):
        if errors:
            raise errors.pop()
        return transaction.run("RETURN 1 AS one")

    return work


@pytest.fixture
def routed(neo4j_server, monkeypatch):
    monkeypatch.setattr(module, "ELECTION_SECONDS", 0)
    with opened(neo4j_server, "neo4j") as store:
        yield store


def test_the_home_database_is_the_default_and_a_wrong_name_points_to_its_setting(neo4j_server):
    assert neo4j_server.neo4j_database is None
    with (
        opened(neo4j_server, database="absent") as store,
        pytest.raises(UnavailableError, match="NEO4J_DATABASE"),
    ):
        store.read("RETURN 1")


def test_a_read_waits_for_the_last_write(routed, monkeypatch):
    routed.write("CREATE (n:Scratch) DELETE n")
    sent, session = [], neo4j.Driver.session

    def spy(driver, **options):
        sent.append(options["bookmark_manager"].get_bookmarks())
        return session(driver, **options)

    monkeypatch.setattr(neo4j.Driver, "session", spy)
    routed.read("RETURN 1")
    assert [len(bookmarks) for bookmarks in sent] == [1]


@pytest.mark.parametrize("error", [not_a_leader(), SessionExpired("Gone.")])
def test_a_write_outlives_a_change_of_leader_unless_it_relied_on_a_lock(routed, error):
    assert routed.transact(failing_once(error)) == [{"one": 1}]
    with routed.uncommitted(), pytest.raises(UnavailableError, match="changed its leader"):
        routed.transact(failing_once(error))


def test_a_server_that_takes_no_writes_is_named_as_such(neo4j_server):
    with (
        opened(neo4j_server) as store,
        pytest.raises(UnavailableError, match="read-only, or not its cluster's"),
    ):
        store.transact(failing_once(not_a_leader()))
