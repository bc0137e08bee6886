from importlib.resources import files

import pytest

import claimeval

DEMO = files("claimeval") / "examples" / "demo"


@pytest.fixture
def island(store, category):
    """A category that holds the bundled example."""
    claimeval.import_files(store, category, DEMO / "claims.csv", DEMO / "evidence.csv")
    return category


@pytest.fixture
def stored(store, category):
    """Reads one exported column, by id or name."""

    def read(what, column):
        rows = claimeval.export_rows(store, category, what)
        return {row.get("id") or row.get("name") or row["url"]: row.get(column) for row in rows}

    return read
