"""Signing in and out in a browser, and what a reader sees."""

import pytest
from playwright.sync_api import expect

from claimeval.service.accounts import Accounts
from tests.service.page.conftest import CATEGORY_SCREENS, follow, press, region
from tests.service.running import serving


@pytest.fixture(scope="module")
def closed(neo4j_server, tmp_path_factory):
    """A service that runs no jobs, with the tokens of an editor and a reader."""
    home = tmp_path_factory.mktemp("closed")
    tokens = {role: Accounts(home).add(f"our-{role}", role) for role in ("editor", "reader")}
    with serving(CLAIMEVAL_HOME=str(home), CLAIMEVAL_JOB_SLOTS="0", CLAIMEVAL_PROCESSES="1") as client:
        yield client.url, tokens


def sign_in(tab, url, token):
    tab.goto(url)
    tab.get_by_label("Password or token").fill(token)
    press(tab, "Sign in")
    tab.wait_for_url(url)


def test_a_tab_that_follows_a_job_asks_to_sign_in_after_another_signs_out(tab, closed, example):
    url, tokens = closed
    sign_in(tab, f"{url}/categories/{example}/evaluate", tokens["editor"])
    press(tab, "Dry run")
    expect(region(tab, "Job")).to_be_visible()
    other = tab.context.new_page()
    other.goto(f"{url}/jobs")
    expect(other.locator("tbody")).to_contain_text("by our-editor")
    press(other, "Sign out")
    expect(tab.locator("h1")).to_have_text("Sign in")


def test_review_keeps_its_place_when_the_sign_in_has_ended(tab, closed, example):
    url, tokens = closed
    sign_in(tab, f"{url}/categories/{example}/review", tokens["editor"])
    tab.context.clear_cookies()
    press(tab, "True")
    expect(tab.locator(".review").first.get_by_role("alert")).to_contain_text("You are signed out")


def test_a_reader_is_offered_no_change(tab, closed, example):
    url, tokens = closed
    sign_in(tab, f"{url}/", tokens["reader"])
    follow(tab, example)
    editing = ("edit", "new", "gather", "compare")
    for screen in (path for path in CATEGORY_SCREENS if not any(word in path for word in editing)):
        tab.goto(f"{url}/categories/{example}{screen}")
        assert tab.locator("main form[method=post] button:enabled").count() == 0, screen
