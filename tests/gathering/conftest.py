import pytest

from claimeval.gathering import client, fetch
from tests.loopback import Web


@pytest.fixture
def web(monkeypatch):
    """A loopback web, which the settings point at."""
    monkeypatch.setattr(client, "FIRST_PAUSE_SECONDS", 0.01)
    monkeypatch.setattr(fetch, "DEFAULT_PAUSE_SECONDS", 0.01)
    with Web() as web:
        for name, value in web.environment.items():
            monkeypatch.setenv(name, value)
        yield web
