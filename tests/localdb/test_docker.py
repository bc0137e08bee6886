"""docker-compose.yml, as Compose reads it. No container is started."""

import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml

from claimeval.localdb.jars import NEO4J_VERSION
from claimeval.service.jobs.worker import STOP_SECONDS

ROOT = Path(__file__).parents[2]
COMPOSE = shutil.which("docker-compose")
SECRETS = {"NEO4J_PASSWORD": "password-1", "CLAIMEVAL_TOKEN": "token-2", "SEARXNG_SECRET": "secret-3"}

pytestmark = pytest.mark.skipif(COMPOSE is None, reason="docker-compose is not installed.")


def compose_config(variables, folder):
    env_file = folder / "env"
    env_file.write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
    return subprocess.run(
        [COMPOSE, "--env-file", env_file, "config"],
        cwd=ROOT,
        env={"PATH": os.environ["PATH"]},
        capture_output=True,
        text=True,
    )


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    result = compose_config(SECRETS, tmp_path_factory.mktemp("compose"))
    assert result.returncode == 0, result.stderr
    return yaml.safe_load(result.stdout)["services"]


@pytest.mark.parametrize("missing", SECRETS)
def test_no_secret_has_a_default(missing, tmp_path):
    result = compose_config({name: value for name, value in SECRETS.items() if name != missing}, tmp_path)
    assert result.returncode != 0
    assert f"Set {missing} in .env" in result.stderr


def test_ports_are_published_on_loopback_only(services):
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert len(ports) == 3
    assert all("127.0.0.1" in str(port) for port in ports)


def test_the_service_and_worker_log_in_to_the_pinned_neo4j(services):
    assert services["neo4j"]["image"] == f"neo4j:{NEO4J_VERSION}-community"
    for name in ("service", "worker"):
        login = "{NEO4J_USERNAME}/{NEO4J_PASSWORD}".format_map(services[name]["environment"])
        assert login == services["neo4j"]["environment"]["NEO4J_AUTH"]


def test_neo4j_is_as_closed_as_the_local_server(services):
    lines = (ROOT / "claimeval/localdb/neo4j.conf").read_text().splitlines()
    local = dict(line.split("=", 1) for line in lines if "=" in line)
    given = {
        name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_"): value
        for name, value in services["neo4j"]["environment"].items()
        if name != "NEO4J_AUTH" and "memory" not in name
    }
    assert len(given) == 7
    assert given.items() <= local.items()


def test_the_service_and_worker_share_a_queue_that_searxng_cannot_reach(services):
    for name in ("service", "worker"):
        assert services[name]["environment"]["CLAIMEVAL_REDIS_URL"] == "redis://redis:6379"
        assert set(services[name]["networks"]) == {"default", "search"}
    assert set(services["searxng"]["networks"]) == {"search"}
    assert not any("networks" in services[name] for name in ("neo4j", "redis"))


def test_the_containers_have_time_to_store_their_results(services):
    assert {services[name]["stop_grace_period"] for name in ("service", "worker")} <= {"1m", "1m0s"}
    assert STOP_SECONDS < 55


def test_the_image_is_given_every_folder_of_the_wheel():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    needed = {*project["tool"]["setuptools"]["package-dir"].values(), project["project"]["readme"]}
    assert {f"!{name}" for name in needed} <= set((ROOT / ".dockerignore").read_text().splitlines())


def test_searxng_answers_in_json():
    assert "json" in yaml.safe_load((ROOT / "docker/searxng.yml").read_text())["search"]["formats"]
