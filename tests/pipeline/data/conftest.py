import pytest

import claimeval
from tests.pipeline.data.graph import CLAIMS, EVIDENCE, Graph


@pytest.fixture
def graph(store, category):
    """A category with three claims and four passages."""
    claimeval.import_rows(store, category, CLAIMS, EVIDENCE)
    return Graph(store, category)
