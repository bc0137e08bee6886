"""Whether a server runs queries and, if it does not, what its logs give as the cause."""

import base64
import json
import subprocess
import time
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException

import psutil

from claimeval.errors import UnavailableError
from claimeval.localdb.home import DATABASE, HOST, Home, Server
from claimeval.localdb.java import last_words

POLL_SECONDS = 0.1
QUERY_SECONDS = 30
_START = b"======== Neo4j "
_DAMAGED = b"Error reading transaction logs"
_FULL = b"No space left on device"


class DamagedLogError(UnavailableError):
    def __init__(self, home: Home) -> None:
        super().__init__(
            f"Neo4j cannot read its transaction log; see {home.debug_log}. Restore a backup, or copy "
            f"{home.root} and run `CLAIMEVAL_REPAIR_LOG=1 claimeval db start`. That drops what follows the "
            "damage, which after a full disk is only the write that failed."
        )


class PortTakenError(UnavailableError):
    """Another program took a port between our choosing it and the server's binding it."""


def wait_until_ready(process: subprocess.Popen[bytes], server: Server, home: Home, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    # The password goes only to a port that our own process is known to hold.
    while not (_listens(server) and _answers(server, home)):
        if process.poll() is not None:
            output = home.log.read_bytes()
            error = PortTakenError if b"already in use" in output else UnavailableError
            raise error(f"Neo4j stopped while starting. {home.log} ends:\n{last_words(output)}")
        if _listens(server) and found_damage(home):
            raise DamagedLogError(home)
        if time.monotonic() > deadline:
            raise UnavailableError(
                f"Neo4j did not answer within {seconds:g} seconds. Check that the disk has room and read "
                f"{home.log}. On a slow machine, raise CLAIMEVAL_START_SECONDS."
            )
        time.sleep(POLL_SECONDS)


def has_failed(server: Server) -> bool:
    """Whether the server says that its database is out of service. One that is slow to say has not failed."""
    return _ask(server) == HTTPStatus.INTERNAL_SERVER_ERROR


def found_damage(home: Home) -> bool:
    """Whether the latest start could not read the transaction log."""
    return _DAMAGED in _starts(home)[-1]


def ran_out_of_room(home: Home) -> bool:
    """Whether the last server that could read its transaction log met a full disk.

    A write that a full disk cuts short can leave a broken end. Neo4j commits nothing after that, so cutting
    the end off loses nothing that was acknowledged. Damage from any other cause may lie anywhere.
    """
    sound = [output for output in _starts(home) if _DAMAGED not in output]
    return bool(sound) and _FULL in sound[-1]


def _starts(home: Home) -> list[bytes]:
    return (home.debug_log.read_bytes() if home.debug_log.exists() else b"").split(_START)


def _listens(server: Server) -> bool:
    try:
        sockets = psutil.Process(server.pid).net_connections("tcp")
    except psutil.Error:
        return False
    ports = {socket.laddr.port for socket in sockets if socket.status == psutil.CONN_LISTEN}
    return {server.bolt_port, server.http_port} <= ports


def _answers(server: Server, home: Home) -> bool:
    status = _ask(server)
    if status == HTTPStatus.UNAUTHORIZED:
        raise UnavailableError(
            f"Neo4j refused the password in {home.password}. If you changed it, write the new one there."
        )
    return status == HTTPStatus.ACCEPTED


def _ask(server: Server) -> int | None:
    """The HTTP status of a trivial query; None if there is no reply."""
    login = base64.b64encode(f"{server.username}:{server.password}".encode()).decode()
    headers = {"Authorization": f"Basic {login}", "Content-Type": "application/json"}
    try:
        with closing(HTTPConnection(HOST, server.http_port, timeout=QUERY_SECONDS)) as connection:
            connection.request(
                "POST", f"/db/{DATABASE}/query/v2", json.dumps({"statement": "RETURN 1"}), headers
            )
            return connection.getresponse().status
    except (OSError, HTTPException):
        return None
