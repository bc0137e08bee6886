"""Uploading and dropping."""

from playwright.sync_api import expect

import claimeval
from tests.service.page.conftest import EXAMPLE, follow, press, region


def exists(store, category):
    return category in [row["name"] for row in claimeval.list_categories(store)]


def test_faults_are_shown_by_row_and_nothing_is_imported(tab, store, category, tmp_path):
    file = tmp_path / "my claims.csv"
    file.write_text("text,label\nFine,true\nOdd,perhaps\n")
    tab.goto(f"/upload?category={category}")
    tab.get_by_label("Claims").set_input_files(file)
    press(tab, "Upload")
    expect(tab.get_by_role("alert")).to_contain_text("my claims.csv was refused")
    expect(tab.get_by_role("alert")).to_contain_text("row 3")
    assert not exists(store, category)


def test_the_files_stay_chosen_after_a_dry_run(tab, store, category):
    tab.goto(f"/upload?category={category}")
    tab.get_by_label("Claims").set_input_files(EXAMPLE / "claims.csv")
    press(tab, "Dry run")
    expect(region(tab, "Report")).to_contain_text("would be added")
    assert not exists(store, category)
    press(tab, "Upload")
    expect(region(tab, "Report")).to_contain_text("Imported into")
    follow(tab, "See the claims")
    expect(tab.get_by_text("These claims have no evidence yet")).to_be_visible()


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
