"""A small web on loopback, with search and translation services that keep to the real ones' contracts."""

from tests.loopback.server import Reply, Server
from tests.loopback.web import Web, article, pdf

__all__ = ["Reply", "Server", "Web", "article", "pdf"]
