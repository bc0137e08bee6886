"""A running service whose search providers are on loopback, and a browser that can reach nothing else."""

from pathlib import Path

import pytest

import claimeval
from tests.chromium import PATIENCE_MILLISECONDS, launched_chromium
from tests.conftest import fresh_category
from tests.loopback import Web
from tests.service.running import serving

EXAMPLE = Path(claimeval.__file__).parent / "examples" / "demo"
BROWSER_URL = "http://127.0.0.1:1/browser/"
CATEGORY_SCREENS = (
    "",
    "/claim?id=cloudfowl",
    "/claim/edit?id=cloudfowl",
    "/claim/quotes?id=cloudfowl",
    "/claim/quotes/new?id=cloudfowl",
    "/similar?q=cloudfowl",
    "/answers",
    "/sources",
    "/source?name=island-health.example",
    "/review",
    "/gather",
    "/evaluate",
    "/runs/1",
    "/compare",
    "/history",
    "/data",
)


@pytest.fixture(scope="package")
def web():
    with Web() as web:
        yield web


@pytest.fixture(scope="package")
def site(neo4j_server, web, tmp_path_factory):
    home = str(tmp_path_factory.mktemp("page"))
    with serving(CLAIMEVAL_HOME=home, CLAIMEVAL_BROWSER_URL=BROWSER_URL, **web.environment) as client:
        yield client


@pytest.fixture(scope="package")
def chromium():
    with launched_chromium() as browser:
        yield browser


@pytest.fixture
def tab(chromium, site):
    """Fails its test on a script error, a dialog, a breach of the content policy or a request elsewhere."""
    faults = []

    def watch_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def watch_request(request):
        if not request.url.startswith("http://127.0.0.1:"):
            faults.append(request.url)

    with chromium.new_context(base_url=site.url) as context:
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        tab = context.new_page()
        tab.on("console", watch_console)
        tab.on("request", watch_request)
        tab.on("pageerror", faults.append)
        tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        yield tab
    assert faults == []


def load_example(store, category):
    claimeval.import_files(store, category, EXAMPLE / "claims.csv", EXAMPLE / "evidence.csv")
    claimeval.evaluate(store, category)


@pytest.fixture(scope="package")
def example(store):
    """The bundled example, evaluated, for tests that change nothing."""
    with fresh_category(store) as category:
        load_example(store, category)
        yield category


def follow(tab, name):
    tab.get_by_role("link", name=name, exact=True).first.click()
    tab.wait_for_load_state()


def press(place, name):
    button = place.get_by_role("button", name=name, exact=True).first
    button.click()
    button.page.wait_for_load_state()


def region(tab, name):
    return tab.locator(f'section[aria-label="{name}"]')


def upload(tab):
    """Preview the chosen files, and import them."""
    press(tab, "Preview")
    press(tab, "Import")
