"""A new user's first sitting: upload, evaluate, find the least credible site, overrule a verdict, export."""

import csv

import pytest
from playwright.sync_api import expect

import claimeval
from tests.service.page.conftest import EXAMPLE, follow, press, region, upload


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(params=["example", "emergent"])
def folder(request):
    return EXAMPLE if request.param == "example" else request.getfixturevalue("shared_data") / "emergent"


def test_a_new_user_walks_from_upload_to_export(tab, store, category, folder):
    claims = read_rows(folder / "claims.csv")
    tab.goto("/")
    follow(tab, "Upload")
    tab.get_by_label("Category").fill(category)
    tab.get_by_label("Claims").set_input_files(folder / "claims.csv")
    tab.get_by_label("Evidence").set_input_files(folder / "evidence.csv")
    upload(tab)
    expect(region(tab, "Report")).to_contain_text(f"Claims: {len(claims)} added")

    unlabelled = sum(not claim["label"] for claim in claims)
    press(tab, "Evaluate now")
    expect(region(tab, "Job")).to_contain_text(f"Evaluated. {unlabelled} verdicts changed.")

    follow(tab, "Sources")
    tab.get_by_label("Order").select_option(label="Least credible")
    press(tab, "Apply")
    tab.wait_for_url("**sort=credibility")
    domains = claimeval.export_rows(store, category, "domains")
    worst = min(domains, key=lambda domain: (domain["credibility"], domain["name"]))
    tab.locator("tbody a").first.click()
    expect(tab.locator("h1")).to_have_text(worst["name"])
    expect(region(tab, "Record")).to_contain_text(f"{worst['credibility']:.2f}")

    follow(tab, "Claims")
    tab.locator(".tallies .true").click()
    tab.wait_for_url("**verdict=true")
    tab.get_by_label("Label").select_option(label="Not labelled")
    press(tab, "Apply")
    tab.wait_for_url("**label=none**")
    tab.locator("tbody a").first.click()
    expect(region(tab, "Verdict").locator("h2")).to_have_text("True")
    overruled = tab.locator("h1").inner_text()
    press(tab, "False")
    expect(region(tab, "Verdict").locator("h2")).to_have_text("False")
    expect(tab.get_by_text("Scores are stale")).to_be_visible()
    expect(tab.get_by_text("Label: none → false")).to_be_visible()

    follow(tab, "Export")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Claims as CSV").click()
    exported = read_rows(download.value.path())
    assert len(exported) == len(claims)
    assert [(row["label"], row["verdict"]) for row in exported if row["text"] == overruled] == [
        ("false", "false")
    ]
