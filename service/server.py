"""Runs the app on gunicorn, with a worker for jobs in each of its processes."""

import errno
import signal
import socket
import threading
from collections.abc import Callable
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from claimeval import progress
from claimeval.errors import InputError, UnavailableError
from claimeval.pipeline.connect import connect
from claimeval.service.access import is_loopback
from claimeval.service.app import create_app
from claimeval.service.context import Service
from claimeval.service.jobs.worker import STOP_SECONDS, Worker
from claimeval.service.settings import ServiceSettings
from claimeval.settings import Settings

THREADS = 32
REQUEST_LINE_BYTES = 8190


def serve(
    host: str | None = None, port: int | None = None, ready: Callable[[str], None] | None = None
) -> None:
    """Serve until a signal ends the process. `ready` is given the address once it takes connections.

    With no port chosen, a free one stands in if 8000 is taken. It forks: close any `Store` first.
    """
    settings, options = Settings.load(), ServiceSettings.load(host=host, port=port)
    app = create_app(settings, options)
    if not (is_loopback(options.host) or app.extensions["claimeval"].accounts.required):
        raise InputError(
            f"Listening on {options.host} would let anyone who reaches this machine read and change "
            "everything. Add a person with `claimeval user add NAME`, or set CLAIMEVAL_TOKEN to a long "
            "random secret, such as `openssl rand -hex 24` prints."
        )
    listener = _listen(options)
    _prepare_database(settings)
    name = f"[{options.host}]" if ":" in options.host else options.host
    address = f"http://{name}:{listener.getsockname()[1]}"
    _Server(app, listener, lambda: (ready or _announce)(address)).run()


def work(slots: int) -> None:
    """Run jobs, and serve nothing, until a signal ends the process."""
    settings = Settings.load()
    service = Service(settings, ServiceSettings.load(job_slots=slots))
    _prepare_database(settings)
    jobs, ended = Worker(service), threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: ended.set())
    jobs.start()
    progress.note("Waiting for jobs. Ctrl-C stops it.")
    ended.wait()
    jobs.stop()


def _prepare_database(settings: Settings) -> None:
    """Start the local server, and upgrade an older store now and not in the first request."""
    try:
        connect(settings).close()
    except UnavailableError as error:
        if not settings.neo4j_uri:
            raise
        progress.note(f"Starting without the database. {error}")


def _announce(address: str) -> None:
    progress.note(f"Serving the page at {address}/ and the API at {address}/api/docs. Ctrl-C stops it.")


def _listen(options: ServiceSettings) -> socket.socket:
    family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
    try:
        return socket.create_server((options.host, options.port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE and "port" not in options.model_fields_set:
            progress.note(f"Port {options.port} is taken, so a free one is used.")
            return socket.create_server((options.host, 0), family=family)
        raise InputError(f"Cannot listen on {options.host}, port {options.port}: {error.strerror}") from error


class _Server(BaseApplication):
    def __init__(self, app: Flask, listener: socket.socket, ready: Callable[[], None]) -> None:
        self._app, self._descriptor, self._ready = app, listener.detach(), ready
        super().__init__()

    def load(self) -> Flask:
        return self._app

    def load_config(self) -> None:
        service = self._app.extensions["claimeval"]
        jobs = Worker(service)

        def start_jobs(_process: object) -> None:
            # Ctrl-C would arrive twice, directly and through gunicorn, and so interrupt `jobs.stop`.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            jobs.start()

        config: dict[str, Any] = {
            "bind": f"fd://{self._descriptor}",
            "workers": service.options.processes,
            "worker_class": "gthread",
            "threads": THREADS,
            "graceful_timeout": STOP_SECONDS + 5,
            "limit_request_line": REQUEST_LINE_BYTES,
            "loglevel": "warning",
            "control_socket_disable": True,
            "when_ready": lambda _server: self._ready(),
            "post_worker_init": start_jobs,
            "worker_exit": lambda _server, _process: jobs.stop(),
        }
        for name, value in config.items():
            self.cfg.set(name, value)
