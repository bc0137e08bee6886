"""A command that has to wait says for what, and Ctrl-C ends it."""

import socket

from claimeval.store.locking import category_lock
from tests.service.running import running


def test_a_command_that_waits_for_the_lock(store, category, base):
    with category_lock(store, category), running("evaluate", category) as command:
        command.said("Waiting for another command or job")
        command.stop()
    assert command.process.returncode != 0
    with category_lock(store, category):
        assert store.read("MATCH (r:Run {category: $category}) RETURN r", category=category) == []


def test_a_command_whose_neo4j_hangs():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        uri = f"bolt://127.0.0.1:{silent.getsockname()[1]}"
        with running("list", NEO4J_URI=uri) as command:
            command.said("Waiting for Neo4j")
            command.stop()
            assert "Traceback" not in command.log
