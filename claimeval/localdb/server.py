"""Gives the local server. Every command comes this way, so starting one is imported only when needed."""

from claimeval.localdb.home import Home, Server, running_server
from claimeval.settings import Settings


def ensure_running(settings: Settings) -> Server:
    """The local server, which is started if need be and left running."""
    return running_server(Home.of(settings)) or start_server(settings)


def start_server(settings: Settings) -> Server:
    """As `ensure_running`, but a server whose database has failed is restarted too."""
    from claimeval.localdb.control import take_control

    with take_control(settings) as control:
        return control.start()
