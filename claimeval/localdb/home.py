"""The local server's files, and how to find the server if it runs. Every command imports this."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import psutil
from pydantic import SecretStr

from claimeval.settings import Settings

HOST = "127.0.0.1"
USERNAME = "neo4j"
DATABASE = "neo4j"
HOME_OPTION = "--home-dir="


@dataclass(frozen=True)
class Server:
    """A local server that is ready, and how to log in to it."""

    pid: int
    bolt_port: int
    http_port: int
    password: str = field(repr=False)
    username: str = USERNAME

    @property
    def uri(self) -> str:
        return f"bolt://{HOST}:{self.bolt_port}"

    @property
    def browser(self) -> str:
        """Neo4j Browser, with all of its login form but the password filled in."""
        return f"http://{HOST}:{self.http_port}/browser/?dbms=bolt://{self.username}@{HOST}:{self.bolt_port}"

    def login(self, settings: Settings) -> Settings:
        """A copy of the settings in which the `NEO4J_*` values name this server."""
        login = {
            "neo4j_uri": self.uri,
            "neo4j_username": self.username,
            "neo4j_password": SecretStr(self.password),
            "neo4j_database": None,
        }
        return settings.model_copy(update=login)


class Home:
    """Where each file of the server lies."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.conf = self.root / "conf"
        self.data = self.root / "data"
        self.web = self.root / "web"
        self.temporary = self.root / "tmp"
        self.log = self.root / "console.log"
        self.debug_log = root / "logs" / "debug.log"
        self.password = self.root / "password"
        self.lock = self.root / "control.lock"
        self.ports = self.root / "ports.json"
        self.record = self.root / "server.json"
        """Exists from the moment that the server is ready until it is told to stop."""
        self.argument = f"{HOME_OPTION}{self.root}"
        """Marks the server's process. A pid alone may have passed to another program."""

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls((settings.home / "neo4j").resolve())

    def create(self) -> None:
        # Neo4j writes files that all may read, so the folder must keep others out.
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.root.chmod(0o700)
        for folder in (self.conf, self.web, self.root / "import"):
            folder.mkdir(exist_ok=True)

    def read_password(self) -> str:
        return self.password.read_text(encoding="utf-8").strip()

    def read_record(self) -> Server | None:
        """The server last seen ready, which may have died since."""
        try:
            return Server(**json.loads(self.record.read_bytes()), password=self.read_password())
        except (FileNotFoundError, json.JSONDecodeError):
            return None

    def write_record(self, server: Server) -> None:
        ports = {"bolt_port": server.bolt_port, "http_port": server.http_port}
        self.ports.write_text(json.dumps(ports))
        self.record.write_text(json.dumps({"pid": server.pid, **ports}))

    def last_ports(self) -> dict[str, int]:
        try:
            return dict(json.loads(self.ports.read_bytes()))
        except (FileNotFoundError, json.JSONDecodeError):
            return {}


def accounts_file(home: Path) -> Path:
    """Where the service keeps its accounts. It lies beside the server's folder, and goes into backups."""
    return home / "accounts.sqlite"


def running_server(home: Home) -> Server | None:
    """The home's server, if it was seen ready and its process is still alive."""
    server = home.read_record()
    return server if server and serves(server.pid, home) else None


def serves(pid: int, home: Home) -> bool:
    """Whether the process is alive, and is this home's server."""
    try:
        return home.argument in psutil.Process(pid).cmdline()
    except psutil.Error:
        return False
