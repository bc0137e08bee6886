"""A relay to Neo4j that acts at a chosen request, so that faults fall inside the work and not in start-up."""

import select
import socket
import socketserver
import threading
from collections.abc import Callable
from contextlib import suppress

HOST = "127.0.0.1"
CHUNK = 2**16
RUN = b"\xb3\x10"
"""How Bolt opens a statement."""
JOB_RECORD = b":Job"


class Tripwire(socketserver.ThreadingTCPServer):
    """`port` gives Neo4j's Bolt port, which may change when it starts again."""

    daemon_threads = True

    def __init__(self, port: Callable[[], int]):
        super().__init__((HOST, 0), _Relay)
        self.uri = f"bolt://{HOST}:{self.server_address[1]}"
        self.port = port
        self.requests = 0
        self._armed = None
        self.clients = set()
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def arm(self, request: int, action: Callable[[], None] | None) -> None:
        """Count from 1 again, and call `action` just before that request is passed on. With 0, only count.

        Statements about jobs do not count: a slow machine would make more heartbeats.
        """
        with self._lock:
            self.requests, self._armed = 0, (request, action)

    def disarm(self) -> bool:
        """Whether the action was still to come."""
        with self._lock:
            armed, self._armed = self._armed, None
        return armed is not None

    def count_request(self) -> None:
        with self._lock:
            self.requests += 1
            if self._armed and self.requests == self._armed[0]:
                (_, action), self._armed = self._armed, None
                action()


class _Relay(socketserver.BaseRequestHandler):
    def setup(self):
        self.server.clients.add(self)

    def finish(self):
        self.server.clients.remove(self)

    def handle(self):
        with suppress(OSError), socket.create_connection((HOST, self.server.port())) as neo4j:
            client = self.request
            for end in (client, neo4j):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            counts, last_speaker = False, neo4j
            while True:
                speaker = select.select([client, neo4j], [], [])[0][0]
                if not (chunk := speaker.recv(CHUNK)):
                    return
                if speaker is client and last_speaker is neo4j:
                    counts = JOB_RECORD not in chunk if RUN in chunk else counts
                    if counts:
                        self.server.count_request()
                (neo4j if speaker is client else client).sendall(chunk)
                last_speaker = speaker
