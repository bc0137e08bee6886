"""A change that overtakes a reader."""

import pytest

import claimeval
from claimeval.store.store import Store


@pytest.mark.parametrize("replace", [False, True], ids=["in one transaction", "in batches"])
def test_an_export_that_an_import_overtakes_does_not_mix_the_two(store, category, monkeypatch, replace):
    def load(text):
        claimeval.import_rows(store, category, [{"id": key, "text": text} for key in "ab"], replace=replace)

    def read(self, query, /, **parameters):
        if parameters.get("after") == "a":
            monkeypatch.undo()
            load("New")
        return real_read(self, query, **parameters)

    load("Old")
    real_read = Store.read
    monkeypatch.setattr(Store, "read", read)
    monkeypatch.setattr("claimeval.store.writer.BATCH", 1)
    assert [row["text"] for row in claimeval.export_rows(store, category, "claims")] == ["New", "New"]
