"""Checking a whole text, on the page and through the API."""

from base64 import b64encode

import pytest
from playwright.sync_api import expect

from tests.loopback.web import pdf
from tests.pipeline.verifying.conftest import BRIDGE, ELSEWHERE, OPENED, RESIDENTS, TOO_LONG, TOWN, verdicts
from tests.service.page.conftest import follow, press, region

pytestmark = pytest.mark.usefixtures("hub_models")
MARKUP = "<img src=x onerror=alert(1)>?"


def test_a_text_is_marked_and_saved(tab, tmp_path):
    tab.goto("/")
    follow(tab, "Check a text")
    press(tab, "Check the text")
    expect(tab.get_by_role("alert")).to_have_text("The text is empty.")
    tab.get_by_label("Text", exact=True).fill(f"{MARKUP}\n\n{OPENED} {TOO_LONG} {ELSEWHERE}")
    source = {"name": "<b>bridge.txt", "mimeType": "text/plain", "buffer": BRIDGE.encode()}
    tab.get_by_label("Source files").set_input_files([source])
    press(tab, "Check the text")
    expect(region(tab, "The text")).to_contain_text(MARKUP)
    with tab.expect_download() as saving:
        follow(tab, "Save as one HTML file")
    saving.value.save_as(tmp_path / "saved.html")

    for saved in (False, True):
        if saved:
            tab.goto("about:blank")
            tab.set_content((tmp_path / "saved.html").read_text(encoding="utf-8"))
        text = region(tab, "The text")
        expect(text).to_contain_text(f"{OPENED} ✓ true {TOO_LONG} ✗ false {ELSEWHERE} ? insufficient")
        expect(text.locator("mark.false")).to_have_css("text-decoration-style", "wavy")
        text.get_by_role("link", name=TOO_LONG).click()
        expect(tab.locator(":target")).to_contain_text("900 metres")
        expect(tab.locator(":target")).to_contain_text("<b>bridge.txt, line 3")


def test_the_api_checks_a_file_and_a_batch(site, category):
    file = {"name": "answer.pdf", "data": b64encode(pdf(RESIDENTS)).decode()}
    body = {"text": file, "against": [{"name": "town.txt", "text": TOWN}], "category": category}
    job = site.job(site.post("/api/verifications", json=body).json())
    assert verdicts(job["result"]) == ["true"], job["error"]
    claim_id = job["result"]["claims"][0]["id"]
    assert site.get(f"/api/categories/{category}/claims/{claim_id}").json()["verdict"] == "true"

    texts = [{"text": OPENED}, {"text": " "}, *({"id": n, "text": ELSEWHERE} for n in "abcd")]
    job = site.job(site.post("/api/verifications", json={"texts": texts, "against": [BRIDGE]}).json())
    assert [(one["id"], one.get("verdict")) for one in job["result"]["results"]] == [
        (1, "true"),
        (2, None),
        *((n, "insufficient") for n in "abcd"),
    ]
    assert "The text is empty." in site.get(f"/jobs/{job['id']}").text
    assert OPENED in site.get(f"/verify/{job['id']}?text=1").text


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"text": " "},
        {"text": "a" * 500_001},
        {"text": "a", "against": []},
        {"text": "a", "against": [{"path": "x"}]},
    ],
)
def test_the_api_refuses_at_once(site, body):
    assert site.post("/api/verifications", json=body).status_code in (413, 422)
