"""Finds the local server. Every command comes this way, so starting one is imported only when needed."""

import psutil

from claimeval.localdb.home import Home, Server
from claimeval.settings import Settings


def ensure_running(settings: Settings) -> Server:
    """The local server, which is started if need be and left running."""
    return running_server(Home.of(settings)) or start_server(settings)


def start_server(settings: Settings) -> Server:
    """As `ensure_running`, but a server whose database has failed is restarted too."""
    from claimeval.localdb.control import take_control

    with take_control(settings) as control:
        return control.start()


def running_server(home: Home) -> Server | None:
    server = home.read_record()
    return server if server and serves(server.pid, home) else None


def serves(pid: int, home: Home) -> bool:
    """Whether the process is alive, and is this home's server."""
    try:
        return home.argument in psutil.Process(pid).cmdline()
    except psutil.Error:
        return False
