"""Starts and stops the local server, one process at a time."""

import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from claimeval import progress
from claimeval.errors import StateError, UnavailableError
from claimeval.localdb.browser import install_browser
from claimeval.localdb.config import MEGABYTE, ServerSettings, free_ports, write_config
from claimeval.localdb.home import Home, Server, running_server, serves
from claimeval.localdb.jars import ensure_jars
from claimeval.localdb.java import run_admin, server_processes, spawn_server
from claimeval.localdb.readiness import (
    POLL_SECONDS,
    DamagedLogError,
    PortTakenError,
    has_failed,
    ran_out_of_room,
    wait_until_ready,
)
from claimeval.settings import Settings

PORT_RETRIES = 2
STOP_SECONDS = 120
LEAST_ROOM_MB = 150


class Control:
    """The right to start and stop one home's server, and to touch its files. See `take_control`."""

    def __init__(self, settings: Settings) -> None:
        self.home = Home.of(settings)
        self._cache = settings.cache

    @cached_property
    def options(self) -> ServerSettings:
        return ServerSettings.load()

    @cached_property
    def jars(self) -> Path:
        return ensure_jars(self._cache, self.options.maven_mirror)

    def start(self) -> Server:
        server = running_server(self.home)
        if server and not has_failed(server):
            return server
        self._require_room()
        if server:
            progress.note("Neo4j has failed, as it does when its disk fills up, so it is restarted.")
        # A command that was killed while it started or stopped the server has left one without a record.
        self.stop()
        install_browser(self.home, self.jars)
        progress.note(f"Starting Neo4j in {self.home.root}. It runs until `claimeval db stop`.")
        try:
            return self._launch_on_free_ports(self.options)
        except DamagedLogError:
            # A full disk may have kept the failure out of the debug log too, so a failed server counts.
            if not (server or ran_out_of_room(self.home)):
                raise
        progress.note("A failed write left a broken end in Neo4j's transaction log, which is now cut off.")
        return self._launch_on_free_ports(self.options.model_copy(update={"repair_log": True}))

    def stop(self) -> bool:
        """Stop the server, even if its home was moved while it ran. False if there was none."""
        self.home.record.unlink(missing_ok=True)
        ours = [one for one in server_processes() if self.home.root in (one.started_in, one.folder)]
        for server in ours:
            with suppress(psutil.NoSuchProcess):
                _end(psutil.Process(server.pid), Home(server.started_in))
        return bool(ours)

    def _require_room(self) -> None:
        # On a full disk a starting server neither answers nor exits.
        free_mb = shutil.disk_usage(self.home.root).free // MEGABYTE
        if free_mb < LEAST_ROOM_MB:
            raise UnavailableError(
                f"The disk of {self.home.root} has {free_mb} MB free, and Neo4j needs {LEAST_ROOM_MB} MB to "
                "start. Free some space and run the command again."
            )

    def _launch_on_free_ports(self, options: ServerSettings) -> Server:
        for _ in range(PORT_RETRIES):
            with suppress(PortTakenError):
                return self._launch(options)
        return self._launch(options)

    def _launch(self, options: ServerSettings) -> Server:
        ports = free_ports(self.home, options)
        write_config(self.home, options, ports)
        password = self._password()
        process = spawn_server(self.home, self.jars, options.heap_mb)
        try:
            server = Server(process.pid, ports["bolt_port"], ports["http_port"], password)
            wait_until_ready(process, server, self.home, options.start_seconds)
            self.home.write_record(server)
        except BaseException:
            process.kill()
            process.wait()
            raise
        return server

    def _password(self) -> str:
        file = self.home.password
        if not (self.home.data / "databases" / "system").exists():
            # Users live in the system database, which a new or restored store does not have yet.
            if not (file.exists() and self.home.read_password()):
                file.touch(mode=0o600)
                file.write_text(secrets.token_hex(16))
            # `@` reads the argument from a file, which keeps it out of the process list.
            run_admin(self.home, self.jars, "dbms", "set-initial-password", f"@{file.name}")
        elif not file.exists():
            raise StateError(f"{file} is missing. Write the local Neo4j's password into it.")
        return self.home.read_password()


def _end(process: psutil.Process, home: Home) -> None:
    process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    while serves(process.pid, home):
        if time.monotonic() > deadline:
            # Commits are in the transaction log, which the next start replays.
            process.kill()
        time.sleep(POLL_SECONDS)


@contextmanager
def take_control(settings: Settings) -> Iterator[Control]:
    """Wait until no other process is starting, stopping, backing up or restoring this server."""
    control = Control(settings)
    control.home.create()
    lock = FileLock(control.home.lock)
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        progress.note("Waiting for another command that is working on the local Neo4j.")
        held = lock.acquire()
    with held:
        yield control
