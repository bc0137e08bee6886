"""The docs and the OpenAPI document, against a real service."""

import csv
import json
import re
import shutil
import subprocess
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest
from playwright.sync_api import expect

import claimeval
from claimeval.service.settings import ServiceSettings
from tests.chromium import PATIENCE_MILLISECONDS, launched_chromium
from tests.service.conftest import CLAIMS
from tests.service.running import serving

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture(scope="module")
def service(neo4j_server, tmp_path_factory):
    with serving(CLAIMEVAL_HOME=str(tmp_path_factory.mktemp("home")), CLAIMEVAL_PROCESSES="1") as client:
        yield client


@pytest.mark.skipif(not (shutil.which("curl") and shutil.which("jq")), reason="It needs curl and jq.")
@pytest.mark.parametrize("data", ["demo", "emergent"])
def test_the_walk_through(service, store, category, data, tmp_path, request):
    public = data == "emergent"
    folder = request.getfixturevalue("shared_data") if public else files("claimeval") / "examples"
    for name in ("claims.csv", "evidence.csv"):
        shutil.copy(folder / data / name, tmp_path)
    script = "".join(re.findall(r"```sh\n(.*?)```", (DOCS / "api.md").read_text(), re.DOTALL))
    script = script.replace("http://127.0.0.1:8000", service.url).replace("/walk", f"/{category}")
    shell = ["bash", "-euo", "pipefail", "-c", "export no_proxy=127.0.0.1\n" + script]
    printed = subprocess.run(shell, cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True).stdout
    imported, first, site, why, overruled, second, rating, weighed = map(json.loads, printed.splitlines())

    exported = {row["id"]: row for row in csv.DictReader((tmp_path / "verdicts.csv").open(newline=""))}
    assert imported["claims"]["added"] == sum(first["verdicts"].values()) == len(exported)
    domains = claimeval.export_rows(store, category, "domains")
    assert site["name"] in {domain["name"] for domain in domains}
    assert site["credibility"] < 0.5
    assert site["record"]["wrong"] > site["record"]["right"]
    assert (why["verdict"], overruled["verdict"], overruled["stale"]) == ("true", "false", True)
    assert (second["status"], exported[overruled["id"]]["verdict"]) == ("succeeded", "false")
    assert (rating["alternateName"], rating["ratingValue"]) == ("False", 1)
    assert weighed["reason"]


def test_every_operation_and_setting_is_documented(client):
    api, service = (DOCS / "api.md").read_text(), (DOCS / "service.md").read_text()
    for path, operations in client.get("/api/openapi.json").json["paths"].items():
        short = path.replace("/api/categories/{category}", "…")
        row = re.search(rf"^\|[^|]*`{re.escape(short)}`[^|]*\|([^|]*)\|", api, re.MULTILINE)
        assert row, path
        assert set(row[1].lower().replace(",", " ").split()) == set(operations), path
    for name in ServiceSettings.model_fields:
        assert f"| `CLAIMEVAL_{name.upper()}` |" in service


def test_every_reference_in_the_document_leads_somewhere(client):
    document = client.get("/api/openapi.json")
    references = set(re.findall(r'"#/components/(\w+)/([^"]+)"', document.text))
    assert ("schemas", "Claim") in references
    assert all(name in document.json["components"][part] for part, name in references)


def test_replies_fit_their_schemas(client, store, category, base):
    """The library's records are sent unchecked, so this is what ties them to the document."""
    claimeval.import_rows(store, category, claims=[{"id": "tide", "group": "moon", "topic": "sea"}])
    claimeval.label_claim(store, category, "flat", "false")
    claimeval.evaluate(store, category)
    document = client.get("/api/openapi.json").json
    keys = {
        "{category}": category,
        "claims/{id}": "claims/tide",
        "{id}": "liar-sun",
        "{name}": "liar.example",
    }
    parts = ["", "/evaluations", "/evaluations/{number}", "/history", "/evidence/{id}"]
    parts += ["/claims", "/claims/{id}", "/claims/{id}/evidence"]
    parts += ["/domains", "/domains/{name}", "/domains/{name}/claims"]
    parts += ["/claims/{id}/explanation", "/claims/{id}/label/effects", "/next-to-label"]
    for part in parts:
        template = path = "/api/categories/{category}" + part
        for blank, key in (keys | {"{number}": "1"}).items():
            path = path.replace(blank, key)
        reply, content = (
            client.get(path).json,
            document["paths"][template]["get"]["responses"]["200"]["content"],
        )
        assert reply.get("items", True), path
        jsonschema.validate(reply, document | content["application/json"]["schema"])
    report = client.post(f"{base}/claims", json=CLAIMS).json
    jsonschema.validate(report, document | {"$ref": "#/components/schemas/Report"})

    schemas = document["components"]["schemas"]
    assert all(
        schema.get("properties") or schema.get("anyOf") or schema.get("oneOf") for schema in schemas.values()
    )
    assert "calibrated" in schemas["SpokenClaim"]["properties"]["probability"]["description"]
    assert "judge" in schemas["Evidence"]["properties"]["predicted_confidence"]["description"]
    assert not [name for name in schemas if name[-1].isdigit()]


@pytest.fixture
def page():
    with launched_chromium() as chromium:
        yield chromium.new_page()


def test_the_interactive_docs_work_with_no_other_host(service, page):
    asked = []
    page.set_default_timeout(PATIENCE_MILLISECONDS)
    page.on("request", lambda request: asked.append(request.url))
    page.route(lambda url: not url.startswith(service.url), lambda route: route.abort())
    page.goto(f"{service.url}/api/docs")
    page.locator('[data-path="/health"]').click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"ok"')
    assert all(url.startswith(service.url) for url in asked)
