"""An HTTP server on a loopback address, which records what it is asked."""

import json
import select
import socket
import socketserver
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Reply:
    body: str | bytes | dict | Iterable[bytes] = ""
    """A dict is sent as JSON, and an iterable piece by piece."""
    status: int | None = 200
    """None sends the body alone, which must then bring its own status line and headers."""
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    method: str
    path: str
    fields: dict
    """From the query and a JSON body."""
    headers: dict
    time: float


class Server(socketserver.ThreadingTCPServer):
    """`routes` maps a path to a Reply, to a list of them to use up in turn, or to a function of a Request."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, address="127.0.0.1", delay=0.0, tls=None):
        super().__init__((address, 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://{address}:{self.server_address[1]}"
        self.delay = delay
        self.routes = {}
        self.requests = []
        self.most_at_once = 0
        self._open = 0
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, daemon=True, args=(3600,)).start()

    def __exit__(self, *_):
        stopping = threading.Thread(target=self.shutdown)
        stopping.start()
        # An empty connection wakes the loop, which otherwise sleeps and costs a benchmark nothing.
        while stopping.is_alive():
            with suppress(OSError), socket.create_connection(self.server_address, 1):
                stopping.join(0.005)
        self.server_close()

    def add(self, path, reply):
        """Serve a reply, or HTML, and return its URL."""
        self.routes[path] = Reply(reply) if isinstance(reply, str | bytes) else reply
        return self.url + path

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            self._open += 1
            self.most_at_once = max(self.most_at_once, self._open)
        time.sleep(self.delay)
        with self._lock:
            route = self.routes.get(request.path, Reply("No such page", 404))
            if isinstance(route, list):
                route = route.pop(0) if len(route) > 1 else route[0]
        reply = route(request) if callable(route) else route
        with self._lock:
            self._open -= 1
        return reply


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fields = dict(parse_qsl(address.query)) | json.loads(sent or "{}")
        request = Request(self.command, address.path, fields, dict(self.headers), time.monotonic())
        reply = self.server.answer(request)
        with suppress(ConnectionError):
            self._send(reply)

    do_POST = do_GET  # noqa: N815

    def do_CONNECT(self):
        """As a proxy: the route of `host:port` is the Server that the tunnel leads to."""
        target = self.server.answer(Request("CONNECT", self.path, {}, {"Host": self.path}, time.monotonic()))
        if not isinstance(target, Server):
            self._send(target)
            return
        with socket.create_connection(target.server_address) as far, suppress(ConnectionError):
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
            other_end = {self.connection: far, far: self.connection}
            while chunk := (speaker := select.select(other_end, [], [])[0][0]).recv(2**16):
                other_end[speaker].sendall(chunk)

    def _send(self, reply):
        body, headers = reply.body, {"Content-Type": "text/html; charset=utf-8"}
        if isinstance(body, dict):
            body, headers = json.dumps(body), {"Content-Type": "application/json"}
        if isinstance(body, str):
            body = body.encode()
        if isinstance(body, bytes):
            body, headers["Content-Length"] = [body], len(body)
        if reply.status is not None:
            self.send_response(reply.status)
            for name, value in (headers | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
        for piece in body:
            self.wfile.write(piece)

    def log_message(self, *_):
        pass
