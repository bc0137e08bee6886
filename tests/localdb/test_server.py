"""A real local server: starting, backup and restore. Each test leaves it running."""

import json
import re
import stat
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import claimeval
from claimeval.errors import InputError, QueryError, UnavailableError
from claimeval.localdb import backup as archive
from claimeval.localdb.home import Home, serves
from claimeval.settings import Settings
from claimeval.store.categories import read_fitted, write_fitted
from claimeval.store.locking import category_lock
from claimeval.store.schema import FORMAT_VERSION
from tests.conftest import run_command
from tests.service.running import eventually

EVERYTHING = """
MATCH (n) RETURN elementId(n) AS id, labels(n) AS labels, properties(n) AS properties,
  [(n)-[r]->(m) | [type(r), properties(r), elementId(m)]] AS edges
ORDER BY id
"""
FITTED = bytes(range(256))


@pytest.fixture
def home(on_spare_server):
    claimeval.start_database()
    return Home.of(Settings.load())


def everything():
    with claimeval.connect() as store:
        found = store.read(EVERYTHING), store.read("SHOW INDEXES YIELD name, state ORDER BY name")
    # An element id begins with that of its store.
    return re.sub(r"4:[0-9a-f-]{36}:", "", repr(found))


def write(query, **parameters):
    with claimeval.connect() as store:
        store.write(query, **parameters)


def test_simultaneous_starts_share_one_server_and_print_only_our_notes(spare_server, home):
    first, second = (json.loads(start.stdout) for start in spare_server[1])
    assert first == second
    assert first["running"]
    assert [pid for pid in psutil.pids() if serves(pid, home)] == [claimeval.database_status().pid]
    notes = "".join(start.stderr for start in spare_server[1]).splitlines()
    assert {note.split()[0] for note in notes} <= {"Downloading", "Starting", "Waiting"}


def test_the_server_is_private(home):
    server = claimeval.database_status()
    sockets = psutil.Process(server.pid).net_connections()
    listening = [one.laddr.ip for one in sockets if one.status != psutil.CONN_ESTABLISHED and not one.raddr]
    assert [address.removeprefix("::ffff:") for address in listening] == ["127.0.0.1"] * 2
    assert stat.S_IMODE(home.root.stat().st_mode) == 0o700
    assert stat.S_IMODE(home.password.stat().st_mode) == 0o600
    with pytest.raises(UnavailableError, match="refused the login"):
        claimeval.connect(Settings.load(neo4j_uri=server.uri, neo4j_password="neo4j"))


def test_cypher_cannot_read_files(home):
    (home.root / "import" / "rows.csv").write_text("a,b\n")
    with pytest.raises(QueryError, match="allow_csv_import_from_file_urls"):
        write("LOAD CSV FROM 'file:///rows.csv' AS row RETURN row")


def test_a_store_of_a_newer_format_is_refused_by_name(home):
    with claimeval.connect() as store:
        store.write("MATCH (f:Format) SET f.version = f.version + 1")
        try:
            results = [run_command(*command) for command in (["list"], ["label", "news", "c", "true"])]
        finally:
            store.write("MATCH (f:Format) SET f.version = f.version - 1")
    for result in results:
        assert result.exit_code == 1
        assert f"has format version {FORMAT_VERSION + 1}" in result.stderr


def test_a_backup_waits_for_a_writer_and_restore_brings_everything_back(home, tmp_path):
    file, before = tmp_path / "نسخة backup.zip", claimeval.database_status()
    evidence = [{"claim_id": "comet", "url": "https://herald.example/fog", "stance": "refutes"}]
    with ThreadPoolExecutor() as pool, claimeval.connect() as store:
        claimeval.import_rows(
            store, "news", [{"id": "comet", "text": "A comet closed the airport"}], evidence
        )
        claimeval.evaluate(store, "news", model="vote")
        store.transact(lambda transaction: write_fitted(transaction, "news", "classifier", FITTED))
        with category_lock(store, "news"):
            backing_up = pool.submit(claimeval.backup_database, file)
            eventually(lambda: store.read("SHOW TRANSACTIONS WHERE status STARTS WITH 'Blocked'"))
            claimeval.label_claim(store, "news", "comet", "half-true")
            saved = everything()
        backing_up.result()
    assert claimeval.database_status().uri == before.uri
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    write("MATCH (n {category: 'news'}) DETACH DELETE n")
    result = run_command("db", "restore", file)
    [kept] = home.root.glob("replaced-*")
    assert str(kept) in result.stdout
    assert (kept / "data" / "databases" / "neo4j").is_dir()
    assert everything() == saved
    with claimeval.connect() as store:
        assert read_fitted(store, "news", "classifier") == FITTED
        assert claimeval.history(store, "news")[0]["new"] == "half-true"


def test_a_dump_that_neo4j_cannot_load_changes_nothing(home, tmp_path):
    before = claimeval.database_status().pid, everything()
    (tmp_path / archive.DUMP).write_bytes(b"not a dump")
    archive.pack(tmp_path, tmp_path / "backup.zip", FORMAT_VERSION)
    with pytest.raises(InputError, match="could not be loaded"):
        claimeval.restore_database(tmp_path / "backup.zip")
    assert (claimeval.database_status().pid, everything()) == before
