"""Fixtures for every test: a real Neo4j, a category of one's own, and the command line."""

import os
import socket
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import hypothesis
import pytest
from click.testing import CliRunner
from huggingface_hub import try_to_load_from_cache

import claimeval
from claimeval.errors import UnavailableError
from claimeval.localdb.jars import NEO4J_VERSION
from claimeval.localdb.server import ensure_running
from claimeval.pipeline.database import stop_database
from claimeval.reading.networks.checkpoints import Checkpoint
from claimeval.reading.settings import TextSettings
from claimeval.service.cli import main
from claimeval.settings import Settings

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
SMALL_NLI_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
DOWNLOAD_SETTINGS = {"CLAIMEVAL_CACHE", "CLAIMEVAL_MAVEN_MIRROR"}
SEARCH_ADDRESSES = ("CLAIMEVAL_WIKIPEDIA_URL", "CLAIMEVAL_SERPER_URL", "CLAIMEVAL_SERPAPI_URL")
KEYS = {
    "Claim": "id",
    "Evidence": "id",
    "Webpage": "url",
    "Domain": "name",
    "Run": "number",
    "Fitted": "name",
    "Listing": "kind",
    "Atom": "category",
    "Change": "category",
    "Job": "id",
    "Alias": "key",
}

hypothesis.settings.register_profile(
    "claimeval",
    derandomize=True,
    deadline=None,
    max_examples=50,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("claimeval")


@pytest.fixture(scope="session", autouse=True)
def own_settings(tmp_path_factory):
    """Keep the user's home, settings, ports and search services out of the tests. Downloads are shared."""
    folder = tmp_path_factory.mktemp("settings")
    with pytest.MonkeyPatch.context() as patch, socket.socket() as deaf:
        for name in set(os.environ) - DOWNLOAD_SETTINGS:
            if name.startswith("CLAIMEVAL_"):
                patch.delenv(name)
        patch.setenv("CLAIMEVAL_HOME", str(folder / "home"))
        patch.setenv("CLAIMEVAL_CONFIG", str(folder / "config.toml"))
        patch.setenv("CLAIMEVAL_BOLT_PORT", "0")
        patch.setenv("CLAIMEVAL_BROWSER_PORT", "0")
        patch.setenv("CLAIMEVAL_SECOND_NLI_MODEL", "none")
        # Bound and never listening, so the port is ours and refuses every connection.
        deaf.bind(("127.0.0.1", 0))
        for name in SEARCH_ADDRESSES:
            patch.setenv(name, f"http://127.0.0.1:{deaf.getsockname()[1]}")
        settings = Settings.load()
        yield
        stop_database(settings)


@pytest.fixture(scope="session")
def neo4j_server(own_settings):
    """Point the NEO4J_* variables at the tests' server: the one they name, a container, or a local one."""
    with ExitStack() as stack:
        if not os.environ.get("NEO4J_URI"):
            if _docker_runs():
                login = stack.enter_context(_container())
            else:
                server = ensure_running(Settings.load())
                login = server.uri, server.username, server.password
            patch = stack.enter_context(pytest.MonkeyPatch.context())
            for name, value in zip(("URI", "USERNAME", "PASSWORD"), login, strict=True):
                patch.setenv(f"NEO4J_{name}", value)
        yield Settings.load()


def _docker_runs():
    import docker

    try:
        return docker.from_env(timeout=5).ping()
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def _container():
    from testcontainers.neo4j import Neo4jContainer

    container = Neo4jContainer(f"neo4j:{NEO4J_VERSION}-community", password=uuid.uuid4().hex)
    with container.with_env("NEO4J_dbms_usage__report_enabled", "false"):
        yield container.get_connection_url(), container.username, container.password


@pytest.fixture(scope="session")
def spare_server(tmp_path_factory):
    """A local server that tests may kill, in an awkward home: its variables, and how it was started.

    Two `db start` ran at once, without Java on PATH and with the wanted port taken.
    """
    variables = {
        "NEO4J_URI": "",
        "CLAIMEVAL_HOME": str(tmp_path_factory.mktemp("server") / "café بيت"),
        # It starts often and works little, which suits the quick compiler.
        "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1",
    }
    command = [sys.executable, "-m", "claimeval", "db", "start", "--json"]
    try:
        with socket.create_server(("127.0.0.1", 0)) as taken, ThreadPoolExecutor() as pool:
            bare = {"PATH": "", "LC_ALL": "C", "CLAIMEVAL_BOLT_PORT": str(taken.getsockname()[1])}
            options = {"env": os.environ | variables | bare, "capture_output": True, "text": True}
            starts = list(pool.map(lambda _: subprocess.run(command, **options), range(2)))
        assert not any(start.returncode for start in starts), starts
        yield variables, starts
    finally:
        stop_database(Settings.load(home=variables["CLAIMEVAL_HOME"]))


@pytest.fixture(scope="module")
def on_spare_server(spare_server):
    """Point this module's commands at the spare server."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in spare_server[0].items():
            patch.setenv(name, value)
        yield


@pytest.fixture(scope="session")
def store(neo4j_server):
    with claimeval.connect(neo4j_server) as store:
        yield store


@contextmanager
def fresh_category(store):
    """An unused category name, whose nodes are removed afterwards. For fixtures of a wider scope."""
    name = f"test-{uuid.uuid4().hex[:12]}"
    try:
        yield name
    finally:
        # Not the product's `drop`: cleaning up must work when that is what broke.
        for label, key in KEYS.items():
            nodes = f"(n:{label} {{category: $name}}) WHERE n.{key} IS NOT NULL"
            store.write(f"MATCH {nodes} DETACH DELETE n", name=name)
        store.write("MATCH (n:Category {name: $name}) DETACH DELETE n", name=name)


@pytest.fixture
def category(store):
    with fresh_category(store) as name:
        yield name


def run_command(*arguments, input=None, env=None):
    """Run `claimeval` in this process. Returns click's Result: exit_code, stdout, stderr."""
    return CliRunner().invoke(main, list(map(str, arguments)), input=input, env=env, catch_exceptions=False)


@pytest.fixture(scope="session")
def cli(neo4j_server):
    """`run_command`, against the tests' server."""
    return run_command


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("The public data sets are not beside this checkout.")
    return SHARED_DATA


@pytest.fixture(scope="session")
def hub_models():
    """For tests that run pretrained models, which must be in the cache or on a hub that can be reached."""
    try:
        for name in (SMALL_NLI_MODEL, TextSettings.load().embedding_model):
            Checkpoint.named(name).config()
    except UnavailableError:
        pytest.skip("The pretrained models cannot be downloaded.")


def require_large(*names):
    """Large downloads must be asked for."""
    downloaded = all(try_to_load_from_cache(name, "model.safetensors") for name in names)
    if not downloaded and not os.environ.get("TEST_LARGE_MODELS"):
        pytest.skip("These models are about 1 GB. Set TEST_LARGE_MODELS=1 to download them.")


@pytest.fixture
def multilingual_models():
    settings = TextSettings.load()
    require_large(settings.multilingual_nli_model, settings.multilingual_embedding_model)


@pytest.fixture
def default_models(model_cache, hub_models, monkeypatch):
    """The English models that users get."""
    monkeypatch.setenv("CLAIMEVAL_CACHE", str(model_cache))
    monkeypatch.delenv("CLAIMEVAL_SECOND_NLI_MODEL")
    settings = TextSettings.load()
    require_large(settings.nli_model, settings.second_nli_model)


@pytest.fixture(scope="session")
def model_cache(tmp_path_factory):
    """Empty at first, so that every run converts and runs the models. Their downloads are kept elsewhere."""
    return tmp_path_factory.mktemp("model-cache")
