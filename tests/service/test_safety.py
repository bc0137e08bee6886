import io
import socket
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from urllib.parse import urlsplit

import pytest

from claimeval.service import context
from claimeval.store.locking import category_lock
from tests.service.conftest import problem
from tests.service.running import eventually

RULE = "1: SupportsClaim(E, C) & Credible(E) -> Correct(C) ^2\n"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.rebound.example:8000"},
        {"Origin": "https://other.example"},
        {"Origin": "http://localhost:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_no_other_site_can_drive_it(client, evaluated, headers):
    problem(client.put(f"{evaluated}/claims/tide/label", json={"label": "false"}, headers=headers), 403)
    assert client.post("/sign-out", headers=headers).status_code == 403
    assert client.get(f"{evaluated}/claims/tide").json["label"] is None


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "127.0.0.1:8000", "Origin": "http://127.0.0.1:8000"},
        {"Host": "[::1]:8000", "Sec-Fetch-Site": "same-origin"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
    ],
)
def test_its_own_page_and_a_followed_link_get_in(client, evaluated, headers):
    response = client.get(evaluated, headers=headers)
    assert response.status_code == 200
    assert "Access-Control-Allow-Origin" not in response.headers
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]


def test_it_will_not_listen_off_loopback_without_a_token(cli):
    result = cli("serve", "--host", "0.0.0.0", "--port", "0")
    assert result.exit_code == 1
    assert "CLAIMEVAL_TOKEN" in result.stderr


def test_a_taken_port_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in cli("serve", "--port", port).stderr


def test_large_bodies_are_refused(make_client, base, tmp_path):
    client = make_client(body_mb=0.001, upload_mb=0.01)
    assert "BODY_MB" in problem(client.post(f"{base}/claims", json={"text": "x" * 2_000}), 413)
    assert "JSON" in problem(client.post(f"{base}/claims", data={"text": (io.BytesIO(b"x"), "x")}), 400)
    file = tmp_path / "claims.csv"
    for size, status in ((2_000, 200), (20_000, 413)):
        file.write_text("text\n" + "x" * size)
        assert client.post(f"{base}/imports", data={"claims": file.open("rb")}).status_code == status


def test_a_full_queue_is_429_until_a_job_leaves_it(make_client, client, base):
    waiting = client.get("/api/jobs?status=queued").json["total"]
    limited = make_client(queued_jobs=waiting + 1)
    job = limited.post(f"{base}/evaluations")
    refused = limited.post(f"{base}/evaluations")
    assert "queue is full" in problem(refused, 429)
    assert refused.headers["Retry-After"]
    assert limited.delete(job.location).json["status"] == "cancelled"
    assert limited.post(f"{base}/evaluations").status_code == 202


def test_edits_that_wait_leave_threads_for_reads(make_client, store, category, base):
    app = make_client(slow_requests=1).application
    with ThreadPoolExecutor() as pool:
        with category_lock(store, category):
            edits = [pool.submit(app.test_client().delete, f"{base}/claims/{key}") for key in ("sun", "tide")]
            problem(next(as_completed(edits)).result(), 429)
            assert app.test_client().get(f"{base}/claims").json["total"] == 5
        assert sorted(edit.result().status_code for edit in edits) == [204, 429]


def test_no_request_can_name_a_file(client, base, tmp_path):
    rules, table = tmp_path / "mine.psl", tmp_path / "sites.csv"
    rules.write_text(RULE)
    table.write_text("domain\nhonest.example\n")
    from_file = f'observed Listed(Domain) from file "{table}"\n{RULE}'
    for path in (f"{base}/evaluations", f"{base}/learnings", "/api/rules"):
        assert "neither" in problem(client.post(path, json={"rules": str(rules)}), 422)
        assert "cannot read files" in problem(client.post(path, json={"rules": from_file}), 422)
    comparison = {"categories": [base.rpartition("/")[2]], "rules": [from_file]}
    assert "cannot read files" in problem(client.post("/api/comparisons", json=comparison), 422)
    for option in ("documents", "settings"):
        assert option in problem(client.post(f"{base}/gatherings", json={option: str(tmp_path)}), 422)
    problem(client.post(f"{base}/imports", data={"claims": str(table)}), 422)
    problem(client.get("/api/rules/mine.psl"), 404)


class Relay:
    """Passes bytes to the tests' Neo4j while it is `up`, and otherwise hangs up."""

    def __init__(self, uri):
        self.up, self._target, self._sockets = False, urlsplit(uri), []
        self.flowing = threading.Event()
        self.flowing.set()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.uri = f"bolt://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self.up = False
        while self._sockets:
            with self._sockets.pop() as connection, suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        while near := self._listener.accept()[0]:
            if not self.up:
                near.close()
                continue
            far = socket.create_connection((self._target.hostname, self._target.port))
            self._sockets += [near, far]
            for ends in ((near, far), (far, near)):
                threading.Thread(target=self._pass, args=ends, daemon=True).start()

    def _pass(self, source, target):
        with suppress(OSError):
            while data := source.recv(65_536):
                self.flowing.wait()
                target.sendall(data)


def test_it_answers_503_while_the_database_is_down_and_recovers(make_client, neo4j_server, evaluated):
    relay = Relay(neo4j_server.neo4j_uri)
    client = make_client(neo4j_server.model_copy(update={"neo4j_uri": relay.uri}))
    for _ in ("down from the start", "down while in use"):
        for response in (
            client.get("/health"),
            client.get(evaluated),
            client.post(f"{evaluated}/gatherings"),
        ):
            assert "does not answer" in problem(response, 503)
            assert response.headers["Retry-After"]
        relay.up = True
        assert client.get("/health").status_code == 200
        assert client.get(evaluated).json["claims"] == 5
        relay.cut()


def test_it_answers_503_while_the_database_hangs(make_client, neo4j_server, evaluated, monkeypatch):
    relay = Relay(neo4j_server.neo4j_uri)
    relay.up = True
    client = make_client(neo4j_server.model_copy(update={"neo4j_uri": relay.uri}))
    assert client.get("/health").status_code == 200
    relay.flowing.clear()
    monkeypatch.setattr(context, "PATIENCE_SECONDS", 0.2)
    try:
        for path in ("/health", evaluated):
            assert "overloaded" in problem(client.get(path), 503)
    finally:
        relay.flowing.set()
    eventually(lambda: client.get(evaluated).status_code == 200)


def test_a_request_does_not_start_a_stopped_local_server(make_client, neo4j_server, tmp_path):
    client = make_client(neo4j_server.model_copy(update={"neo4j_uri": None, "home": tmp_path}))
    assert "db start" in problem(client.get("/health"), 503)
