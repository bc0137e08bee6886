import re

import pytest

from tests.loopback import Web

BRIDGE = """The Oxney Bridge

The Oxney Bridge opened to traffic in May 1932. The Oxney Bridge is 900 metres
long. The engineer Ada Lin designed the Oxney Bridge.
"""
TOWN = "Oxney is a market town on the river Ox. At the last census the town of Oxney had 9,050 residents."
OPENED, TOO_LONG = "The Oxney Bridge opened in 1932.", "The Oxney Bridge is 1,200 metres long."
RESIDENTS, ELSEWHERE = "Oxney had 9,050 residents.", "Penguins live in Antarctica."


def by_words(claim, text):
    """A judge that needs no model: a text supports a claim whose words it has, and denies another number."""
    words = set(re.findall(r"\w+(?:,\d+)?", text.lower()))
    missing = set(re.findall(r"\w+(?:,\d+)?", claim.lower())) - words
    if not missing:
        return "supports"
    return "refutes" if all(word[0].isdigit() for word in missing) else "neutral"


def verdicts(result):
    return [claim["verdict"] for claim in result["claims"]]


@pytest.fixture
def sources(tmp_path, hub_models):
    folder = tmp_path / "sources"
    folder.mkdir()
    (folder / "bridge.txt").write_text(BRIDGE)
    (folder / "town.md").write_text(TOWN)
    return folder


@pytest.fixture
def web(monkeypatch):
    with Web() as web:
        for name, value in web.environment.items():
            monkeypatch.setenv(name, value)
        yield web
