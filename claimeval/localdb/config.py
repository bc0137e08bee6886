"""The local server's settings: memory, ports and its `neo4j.conf`."""

import socket
from contextlib import ExitStack, suppress
from pathlib import Path
from string import Template

import psutil
from pydantic import Field

from claimeval.localdb.home import HOST, Home
from claimeval.settings import Section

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


def free_ports(home: Home, options: ServerSettings) -> dict[str, int]:
    """The wanted ports; else those of the last start, so that connected programs recover; else any."""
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


def write_config(home: Home, options: ServerSettings, ports: dict[str, int]) -> None:
    template = Template(Path(__file__).with_name("neo4j.conf").read_text())
    values = {"page_cache_mb": options.page_cache_mb, "refuse_damage": str(not options.repair_log).lower()}
    (home.conf / "neo4j.conf").write_text(template.substitute(ports, **values))
