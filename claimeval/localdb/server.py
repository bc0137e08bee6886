"""Configures, starts and stops the local server. One process at a time may do so."""

import secrets
import shutil
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from string import Template

import psutil
from filelock import FileLock, Timeout
from pydantic import Field

from claimeval import progress
from claimeval.errors import StateError, UnavailableError
from claimeval.localdb import java
from claimeval.localdb.browser import install_browser
from claimeval.localdb.home import HOST, Home, Server, accounts_file, running_server, serves
from claimeval.localdb.jars import ensure_jars
from claimeval.settings import Section, Settings

PORT_RETRIES = 2
STOP_SECONDS = 120
LEAST_ROOM_MB = 150
MEGABYTE = 2**20
# Enough for 100,000 claims; more would only be taken from the solver.
MOST_MB = 4096
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def memory_mb() -> int:
    """The machine's memory, or its container's if that is less."""
    total = int(psutil.virtual_memory().total)
    with suppress(OSError, ValueError):
        total = min(total, int(CONTAINER_LIMIT.read_text()))
    return total // MEGABYTE


class ServerSettings(Section):
    """How the local server is started."""

    heap_mb: int = Field(default_factory=lambda: min(max(memory_mb() // 4, 512), MOST_MB), ge=256)
    page_cache_mb: int = Field(default_factory=lambda: min(memory_mb() // 6, MOST_MB), ge=16)
    bolt_port: int = Field(7687, ge=0, le=65535)
    browser_port: int = Field(7474, ge=0, le=65535)
    start_seconds: float = Field(180, gt=0)
    maven_mirror: str | None = None
    repair_log: bool = False


class Control:
    """Starts and stops one home's server. Get one from `take_control`, which keeps other processes out."""

    def __init__(self, settings: Settings) -> None:
        self.home = Home.of(settings)
        self.accounts = accounts_file(settings.home)
        self._cache = settings.cache

    @cached_property
    def options(self) -> ServerSettings:
        return ServerSettings.load()

    @cached_property
    def jars(self) -> Path:
        return ensure_jars(self._cache, self.options.maven_mirror)

    def start(self) -> Server:
        server = running_server(self.home)
        if server and not java.has_failed(server):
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
        except java.DamagedLogError:
            # A full disk may have kept the failure out of the debug log too, so a failed server counts.
            if not (server or java.ran_out_of_room(self.home)):
                raise
        progress.note("A failed write left a broken end in Neo4j's transaction log, which is now cut off.")
        return self._launch_on_free_ports(self.options.model_copy(update={"repair_log": True}))

    def stop(self) -> bool:
        """Stop the server, even if its home was moved while it ran. False if there was none."""
        self.home.record.unlink(missing_ok=True)
        ours = [one for one in java.server_processes() if self.home.root in (one.started_in, one.folder)]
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
            with suppress(java.PortTakenError):
                return self._launch(options)
        return self._launch(options)

    def _launch(self, options: ServerSettings) -> Server:
        ports = free_ports(self.home, options)
        _write_config(self.home, options, ports)
        password = self._password()
        process = java.spawn_server(self.home, self.jars, options.heap_mb)
        try:
            server = Server(process.pid, ports["bolt_port"], ports["http_port"], password)
            java.wait_until_ready(process, server, self.home, options.start_seconds)
            self.home.write_record(server)
        except BaseException:
            process.kill()
            process.wait()
            raise
        return server

    def _password(self) -> str:
        """The server's password, which is generated and set if the store has no users yet."""
        file = self.home.password
        if not (self.home.data / "databases" / "system").exists():
            # Users live in the system database, which a new or restored store does not have yet.
            if not (file.exists() and self.home.read_password()):
                file.touch(mode=0o600)
                file.write_text(secrets.token_hex(16))
            # `@` reads the argument from a file, which keeps it out of the process list.
            java.run_admin(self.home, self.jars, "dbms", "set-initial-password", f"@{file.name}")
        elif not file.exists():
            raise StateError(f"{file} is missing. Write the local Neo4j's password into it.")
        return self.home.read_password()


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


def ensure_running(settings: Settings) -> Server:
    """Start the local server unless it runs, or restart it if its database has failed. It is left running."""
    with take_control(settings) as control:
        return control.start()


def free_ports(home: Home, options: ServerSettings) -> dict[str, int]:
    """The configured ports if they are free, or else the last start's, so that clients reconnect, or any."""
    wanted = {"bolt_port": options.bolt_port, "http_port": options.browser_port}
    last = home.last_ports()
    with ExitStack() as held:
        return {
            name: int(held.enter_context(_listen([port, last.get(name, 0)])).getsockname()[1])
            for name, port in wanted.items()
        }


def _listen(preferred: list[int]) -> socket.socket:
    for port in filter(None, preferred):
        with suppress(OSError):
            return socket.create_server((HOST, port))
    return socket.create_server((HOST, 0))


def _write_config(home: Home, options: ServerSettings, ports: dict[str, int]) -> None:
    template = Template(Path(__file__).with_name("neo4j.conf").read_text())
    values = {"page_cache_mb": options.page_cache_mb, "refuse_damage": str(not options.repair_log).lower()}
    (home.conf / "neo4j.conf").write_text(template.substitute(ports, **values))


def _end(process: psutil.Process, home: Home) -> None:
    process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    while serves(process.pid, home):
        if time.monotonic() > deadline:
            # Commits are in the transaction log, which the next start replays.
            process.kill()
        time.sleep(java.POLL_SECONDS)
