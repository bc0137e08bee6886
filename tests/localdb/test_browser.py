"""Neo4j Browser on the local server, in Chromium."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import claimeval
from claimeval.localdb.browser import examples
from claimeval.pipeline.browser_links import claim_link, guide_link
from tests.chromium import PATIENCE_MILLISECONDS, launched_chromium
from tests.cypher.known_graph import create_known_graph

CATEGORY = 'Q&A #1; "news" \\u0022 100% + // أخبار'
GREEN, RED = "#12805C", "#C2381E"


@pytest.fixture(scope="module")
def chromium():
    with launched_chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def server(on_spare_server):
    with claimeval.connect() as store:
        store.write("MATCH (n) WHERE NOT n:Format DETACH DELETE n")
        for category in ("a", CATEGORY, "z"):
            create_known_graph(store, category)
        runs = "UNWIND [['a', '2020'], ['z', '2021']] AS run CREATE (:Run {category: run[0], at: run[1]})"
        store.write(runs)
    return claimeval.database_status()


@pytest.fixture
def page(chromium, server):
    """A Chromium page that may reach the server only."""
    ours = {urlsplit(address).netloc for address in (server.browser, server.uri)}
    elsewhere = []

    def is_elsewhere(url):
        return urlsplit(url).netloc not in ours

    def refuse(route):
        elsewhere.append(route.request.url)
        route.abort()

    with chromium.new_page() as page:
        page.set_viewport_size({"width": 1300, "height": 1300})
        page.set_default_timeout(PATIENCE_MILLISECONDS)
        page.route(is_elsewhere, refuse)
        page.route_web_socket(is_elsewhere, lambda one: elsewhere.append(one.url))
        yield page
    assert elsewhere == []


def follow(page, server, link):
    """Log in, and run what the link has put in the editor."""
    page.goto(link)
    page.wait_for_selector("#monaco-main-editor")
    page.fill("[data-testid=password]", server.password)
    page.click("[data-testid=connect]")
    page.get_by_text("Claims, their evidence and its sources").wait_for()
    page.click("[data-testid=editor-Run]")


def test_a_categorys_link_points_the_guide_at_it(page, server):
    follow(page, server, guide_link(server.browser, CATEGORY))
    expect(page.get_by_test_id("rawParamData")).to_contain_text("أخبار")


def test_browser_opens_a_link_with_our_style_and_guide(page, server, tmp_path):
    follow(page, server, claim_link(server.browser, CATEGORY, "bridge"))
    page.wait_for_selector(f'g.node circle[fill="{GREEN}"]')
    page.screenshot(path=tmp_path / "claim.png")
    expect(page.locator("g.node")).to_have_count(10)
    expect(page.locator(f'g.relationship path[fill="{GREEN}"]')).to_have_count(2)
    expect(page.locator(f'g.relationship path[fill="{RED}"]')).to_have_count(1)

    def run_from_guide(text):
        page.locator("pre.runnable", has_text=text).click()
        page.click("[data-testid=editor-Run]")

    run_from_guide("=>")
    page.get_by_test_id("rawParamData").get_by_text('"category": "z"').wait_for()
    for _ in range(list(examples()).index("least_credible_sources") + 1):
        page.click("[data-testid=nextSlide] >> nth=0")
    run_from_guide("ORDER BY d.credibility")
    page.get_by_role("table").get_by_text("tabloid.example").wait_for()
    page.screenshot(path=tmp_path / "guide.png")
