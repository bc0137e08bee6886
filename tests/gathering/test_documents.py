import pytest

import claimeval
from claimeval.errors import InputError
from claimeval.gathering.search import documents
from claimeval.gathering.settings import WebSettings
from tests.gathering.gathered import BRIDGE, TRAM, add_claims, agreeing, passages, publish, statuses
from tests.loopback import article, pdf

SAID = agreeing(BRIDGE)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMEVAL_CACHE", str(tmp_path / "cache"))
    (tmp_path / "my papers" / "old").mkdir(parents=True)
    return tmp_path / "my papers"


def test_each_kind_of_file_is_a_source_and_the_rest_are_named(web, store, category, cli, folder, monkeypatch):
    monkeypatch.setattr(documents, "MAX_FILE_BYTES", 2000)
    files = {
        "a.html": article(SAID).encode(),
        "b.PDF": pdf(SAID),
        "c.md": f"# Notes\n\n- {SAID}\n- Something else".encode(),
        "old/d.txt": SAID.replace(", ", ",\r\n").encode("utf-16"),
        "large.txt": SAID.encode().ljust(2001),
        "broken.pdf": b"%PDF-1.4",
        "letter.docx": b"PK",
        ".hidden.txt": SAID.encode(),
    }
    for name, body in files.items():
        (folder / name).write_bytes(body)
    add_claims(store, category, BRIDGE, TRAM)
    notes = cli("gather", category, "--documents", folder).stderr
    found = {row["domain"]: row["text"].removeprefix("- ") for row in passages(store, category)}
    assert found == dict.fromkeys(["a.html", "b.PDF", "c.md", "old/d.txt"], SAID)
    assert statuses(store, category) == ["found", "nothing-found"]
    assert "broken.pdf" in notes and ".docx" in notes and "large.txt: it is larger" in notes
    assert not any(server.requests for server in web.services.values())


def test_an_edited_folder_is_searched_again_and_the_web_is_not(web, store, category, folder):
    def gather():
        settings = WebSettings.load(documents=folder)
        return claimeval.gather(store, category, search="documents,searxng", settings=settings)

    add_claims(store, category, BRIDGE)
    publish(web, BRIDGE, 1)
    (folder / "a.txt").write_text(SAID)
    assert (gather().added, gather().skipped) == (2, 1)
    (folder / "a.txt").write_text(f"It is false that {BRIDGE}.")
    gather()
    assert [row["text"] for row in passages(store, category)] == [f"It is false that {BRIDGE}.", SAID]
    assert web.searches() == [BRIDGE]


def test_a_folder_with_nothing_to_read_is_not_nothing_found(store, category, folder):
    add_claims(store, category, BRIDGE)
    with pytest.raises(InputError, match="holds no"):
        claimeval.gather(store, category, settings=WebSettings.load(documents=folder))
    (folder / "scan.pdf").write_bytes(pdf(""))
    assert claimeval.gather(store, category, settings=WebSettings.load(documents=folder)).failed == 1
