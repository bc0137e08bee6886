import pytest

import claimeval
from claimeval.service.app import create_app
from claimeval.service.settings import ServiceSettings
from tests.conftest import fresh_category

CLAIMS = [
    {"id": "sun", "text": "The Sun is a star", "label": "true", "speaker": "Ada"},
    {"id": "cheese", "text": "The Moon is cheese", "label": "false"},
    {"id": "tide", "text": "The Moon makes the tides", "speaker": "Ada", "date": "2020-05-01"},
    {"id": "flat", "text": "The Earth is flat"},
    {"id": "quiet", "text": "Nobody has written of this"},
]
TRUE = {"sun": True, "cheese": False, "tide": True, "flat": False}
EVIDENCE = [
    {
        "id": f"{site}-{claim}",
        "claim_id": claim,
        "url": f"https://{site}.example/{claim}",
        "text": f"What {site} says of {claim}",
        "stance": "supports" if true == honest else "refutes",
    }
    for site, honest in (("honest", True), ("liar", False))
    for claim, true in TRUE.items()
]


def fill(store, category):
    claimeval.import_rows(store, category, claims=CLAIMS, evidence=EVIDENCE)
    return f"/api/categories/{category}"


@pytest.fixture(scope="session")
def make_client(neo4j_server):
    """Makes test clients of an app with some settings changed. No worker takes their jobs."""
    apps = []

    def make(settings=neo4j_server, **options):
        apps.append(create_app(settings, ServiceSettings.load(**options)))
        return apps[-1].test_client()

    yield make
    for app in apps:
        app.extensions["claimeval"].database.close()


@pytest.fixture(scope="session")
def client(make_client):
    return make_client()


@pytest.fixture
def base(store, category):
    """The path of a small category that was never evaluated."""
    return fill(store, category)


@pytest.fixture(scope="session")
def evaluated(store):
    """The path of the same category after an evaluation. Tests leave it as it is."""
    with fresh_category(store) as category:
        path = fill(store, category)
        claimeval.evaluate(store, category, model="paper")
        yield path


def problem(response, status):
    """The detail of a reply that must be a problem document with this status."""
    assert (response.status_code, response.content_type) == (status, "application/problem+json")
    assert response.json["status"] == status
    assert response.json["title"]
    return response.json["detail"]
