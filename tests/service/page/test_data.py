"""Uploading and dropping."""

import codecs

from playwright.sync_api import expect

import claimeval
from tests.service.page.conftest import EXAMPLE, follow, press, region, upload


def exists(store, category):
    return category in [row["name"] for row in claimeval.list_categories(store)]


def test_faults_are_shown_by_row_and_nothing_is_imported(tab, store, category, tmp_path):
    file = tmp_path / "my claims.csv"
    file.write_text("text,label\nFine,true\nOdd,perhaps\n,true\n")
    tab.goto(f"/upload?category={category}")
    tab.get_by_label("Claims").set_input_files(file)
    press(tab, "Preview")
    for words in ("my claims.csv was refused", "row 3", "row 4"):
        expect(tab.get_by_role("alert")).to_contain_text(words)
    assert not exists(store, category)


def test_the_files_stay_chosen_after_a_preview(tab, store, category):
    tab.goto(f"/upload?category={category}")
    tab.get_by_label("Claims").set_input_files(EXAMPLE / "claims.csv")
    press(tab, "Preview")
    expect(region(tab, "Report")).to_contain_text("would be added")
    assert not exists(store, category)
    press(tab, "Import")
    expect(region(tab, "Report")).to_contain_text("Imported into")
    follow(tab, "See the claims")
    expect(tab.get_by_text("These claims have no evidence yet")).to_be_visible()


def choose(tab, kind, text):
    file = {"name": f"{kind}.csv", "mimeType": "text/csv", "buffer": text.encode()}
    tab.get_by_label(kind, exact=True).set_input_files(file)


def test_the_preview_asks_for_a_column_and_its_scale_can_be_changed(tab, store, category):
    tab.goto(f"/upload?category={category}")
    choose(
        tab, "Claims", "id,text,Rating,Desk\na,Reeds float,Mostly True,x\nb,Stones float,Pants on Fire,y\n"
    )
    press(tab, "Preview")
    expect(tab.get_by_role("alert")).to_contain_text("“Rating” looks like one")
    reading = region(tab, "How the claims file is read")
    reading.get_by_label("label", exact=True).select_option(label="Rating")
    expect(reading.get_by_label("Pants on Fire").locator("option:checked")).to_have_text("Automatic: False")
    expect(reading).to_contain_text("Taken for no field: Desk")
    reading.get_by_label("Mostly True").select_option(label="No label")
    expect(reading.get_by_label("Mostly True").locator("option").first).to_have_text("Automatic")
    assert not exists(store, category)
    press(tab, "Import")
    expect(region(tab, "Report")).to_contain_text("Imported into")
    assert [claim["label"] for claim in claimeval.export_rows(store, category, "claims")] == [None, "false"]


def test_the_report_names_cells_with_no_effect_and_undoes_a_replacement(tab, store, category):
    claims = [{"id": key, "text": f"Claim {key}", "label": "true"} for key in "ab"]
    claimeval.import_rows(store, category, claims)
    tab.goto(f"/upload?category={category}")
    choose(tab, "Claims", "id,text,label,verdict\na,Claim a,true,false\n")
    tab.get_by_text("Ratings, ranks and options").click()
    tab.get_by_label("Remove what these files").check()
    upload(tab)
    expect(region(tab, "Report")).to_contain_text("Imported into")
    expect(tab.locator("details", has_text="Cells that have no effect")).to_contain_text("verdict of a")
    press(tab, "Undo what was replaced or removed")
    expect(tab.get_by_role("status")).to_contain_text("undone")
    assert len(list(claimeval.export_rows(store, category, "claims"))) == 2


def test_the_preview_names_a_dropped_row_that_stays_out_and_a_quote_that_would_go(site, store, category):
    claims = [{"id": key, "text": f"Claim {key}"} for key in ("kept", "dropped")]
    claimeval.import_rows(store, category, claims)
    claimeval.drop_claim(store, category, "dropped")
    site.post(
        f"/categories/{category}/claim/quotes/new?id=kept", data={"url": "a.example", "text": "By hand"}
    )
    files = {
        "claims": ("c.csv", "id,text\nkept,Claim kept\ndropped,Claim dropped\n"),
        "evidence": ("e.csv", "claim_id,url\nkept,b.example\n"),
    }
    preview = site.post(
        "/upload", data={"category": category, "replace": "on", "dry_run": ""}, files=files
    ).text
    assert "Removal of <bdi>dropped</bdi>" in preview
    assert "By hand" in preview


def test_assertions_get_answers_and_excel_can_read_them(tab, site, category):
    tab.goto(f"/upload?category={category}")
    choose(tab, "Assertions", "source,object,value\na,Capital,Bogotá\nb,Capital,Bogotá\nc,Capital,Cali\n")
    upload(tab)
    press(tab, "Evaluate now")
    expect(region(tab, "Job")).to_contain_text("Evaluated.")
    follow(tab, "Answers")
    expect(tab.locator("tbody td")).to_contain_text(["Capital", "Bogotá", "%"])
    (answer,) = site.get(f"/api/categories/{category}/answers?q=capi").json()["items"]
    assert (answer["value"], answer["probability"] > 0.5) == ("Bogotá", True)
    assert site.get(f"/categories/{category}/data/answers.csv").content.startswith(codecs.BOM_UTF8)


def test_a_category_that_differs_only_in_case_is_refused(site, store, category):
    claimeval.import_rows(store, category, [{"text": "Reeds float"}])
    form = {"category": category.upper(), "text": "Stones float"}
    for path in ("/", "/upload"):
        reply = site.post(path, data=form, files={"claims": ("c.csv", "text\nStones float\n")})
        assert (reply.status_code, category in reply.text) == (422, True), path


def test_dropping_takes_the_name_typed_out(tab, store, category):
    claimeval.import_rows(store, category, claims=[{"text": "Kept until confirmed"}])
    tab.goto(f"/categories/{category}/data")
    tab.get_by_label("Type its name").fill("yes")
    press(tab, "Drop the category")
    expect(tab.get_by_role("alert")).to_contain_text("Nothing was dropped")
    assert exists(store, category)
    tab.get_by_label("Type its name").fill(category)
    press(tab, "Drop the category")
    expect(tab.get_by_role("status")).to_contain_text("was dropped")
    assert not exists(store, category)
