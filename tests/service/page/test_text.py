"""What users and web pages wrote stays text, and reads in its own direction."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

import claimeval
from claimeval.pipeline.browser_links import claim_link, guide_link, source_link
from tests.conftest import fresh_category
from tests.service.page.conftest import BROWSER_URL, follow, press, region

MARKUP = '"></textarea></title><img src=x onerror=alert(1)><script>alert(2)</script>{{ 7 * 7 }}'
CYPHER = "'}) DETACH DELETE n //"
ARABIC = "الجسر مفتوح منذ عام 2020."
TEXTS = {"a/b/../c": MARKUP, "..": CYPHER, "50% & ?id=#1+\\": "=1+1", "جسر": ARABIC}
ODD_SOURCE = "<b>Desk</b> & sons"


@pytest.fixture(scope="module")
def odd(store):
    with fresh_category(store) as category:
        claims = [{"id": key, "text": text, "speaker": text} for key, text in TEXTS.items()]
        evidence = [
            {"claim_id": key, "url": url, "text": text, "title": text, "stance": "supports"}
            for key, text in TEXTS.items()
            for url in ("javascript:alert(3)", ODD_SOURCE, 'https://news.example/"><i>')
        ]
        claimeval.import_rows(store, category, claims=claims, evidence=evidence)
        claimeval.evaluate(store, category)
        yield category


def assert_no_markup_got_in(tab):
    assert tab.locator("main :is(script, img, i)").count() == 0
    schemes = tab.locator("a[href]:not(svg a)").evaluate_all("links => links.map(link => link.protocol)")
    assert set(schemes) <= {"http:", "https:"}


@pytest.mark.parametrize("key", TEXTS)
def test_an_odd_claim_is_opened_labelled_and_edited_as_text(tab, store, odd, key):
    tab.goto(f"/categories/{odd}")
    assert_no_markup_got_in(tab)
    follow(tab, TEXTS[key])
    expect(tab.locator("h1")).to_have_text(TEXTS[key])
    expect(region(tab, "For").locator("blockquote")).to_have_text([TEXTS[key]] * 3)
    assert_no_markup_got_in(tab)
    link = tab.get_by_role("link", name="Open in Neo4j Browser").get_attribute("href")
    assert link == claim_link(BROWSER_URL, odd, key)
    drawn = store.read(parse_qs(urlsplit(link).query)["arg"][0])
    assert {row["c"]["id"] for row in drawn} == {key}

    press(tab, "True")
    expect(region(tab, "Verdict")).to_contain_text("By its label")
    follow(tab, "Edit")
    assert_no_markup_got_in(tab)
    press(tab, "Save")
    expect(tab.get_by_role("status")).to_have_text("Nothing was changed.")
    assert [change["new"] for change in claimeval.history(store, odd, claim_id=key)] == ["true"]


def test_an_odd_source_opens(tab, odd):
    tab.goto(f"/categories/{odd}/sources")
    tab.get_by_role("link", name="desk").click()
    expect(region(tab, "Record")).to_contain_text(f"It speaks of {len(TEXTS)} claims")
    name = tab.locator("h1 bdi").inner_text()
    assert "<b>" in name
    expect(tab.get_by_role("link", name="Open in Neo4j Browser")).to_have_attribute(
        "href", source_link(BROWSER_URL, odd, name)
    )


def test_the_link_to_browser_opens_on_the_category_and_says_where_the_password_is(tab, odd):
    tab.goto(f"/categories/{odd}")
    link = tab.get_by_role("link", name="Explore in Neo4j Browser")
    expect(link).to_have_attribute("href", guide_link(BROWSER_URL, odd))
    expect(link.locator("..")).to_contain_text("claimeval db password")


def test_a_search_is_text_too(tab, odd):
    tab.goto(f"/categories/{odd}")
    tab.get_by_role("searchbox").fill(MARKUP)
    press(tab, "Apply")
    expect(tab.locator("tbody a")).to_have_text([MARKUP])
    expect(tab.get_by_role("searchbox")).to_have_value(MARKUP)


def test_arabic_runs_from_the_right_beside_english(tab, odd):
    tab.goto(f"/categories/{odd}")
    expect(tab.get_by_role("link", name=CYPHER)).to_have_css("direction", "ltr")
    expect(tab.get_by_role("link", name=ARABIC)).to_have_css("direction", "rtl")
    follow(tab, ARABIC)
    expect(tab.locator("h1")).to_have_css("direction", "rtl")
    expect(tab.locator("blockquote").first).to_have_css("direction", "rtl")
