import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

import claimeval
from claimeval import progress
from claimeval.errors import InputError
from claimeval.gathering.finder import find_documents
from claimeval.gathering.search import folder as folders
from claimeval.reading import documents
from tests.gathering.gathered import BRIDGE, TRAM, add_claims, agreeing, passages, publish, statuses
from tests.loopback import article, pdf

SAID = agreeing(BRIDGE)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "index_folder", lambda: tmp_path / "cache")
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
        "letter.odt": b"PK",
        ".hidden.txt": SAID.encode(),
    }
    for name, body in files.items():
        (folder / name).write_bytes(body)
    add_claims(store, category, BRIDGE, TRAM)
    notes = cli("gather", category, "--documents", folder).stderr
    found = {row["domain"]: row["text"] for row in passages(store, category)}
    assert found == dict.fromkeys(["a.html", "b.PDF", "c.md", "old/d.txt"], SAID)
    assert statuses(store, category) == ["found", "nothing-found"]
    assert "broken.pdf" in notes and ".odt" in notes and "large.txt: the file is larger" in notes
    assert not any(server.requests for server in web.services.values())


def test_an_edited_folder_is_searched_again_and_the_web_is_not(web, store, category, folder):
    def gather():
        return claimeval.gather(store, category, search="searxng", documents=folder)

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
        claimeval.gather(store, category, documents=folder)
    (folder / "scan.pdf").write_bytes(pdf(""))
    assert claimeval.gather(store, category, documents=folder).failed == 1


def test_a_folder_of_one_saved_search_finds_nothing(store, category, folder):
    add_claims(store, category, BRIDGE)
    (folder / "a.html").write_text(article(f"No results were found for {BRIDGE}."))
    assert claimeval.gather(store, category, documents=folder).statuses == {"nothing-found": 1}


def found(folder, claim):
    return [page.url for page in find_documents([claim], documents=folder)[0].pages]


def fill(folder, count=12):
    for number in range(count):
        (folder / f"{number}.txt").write_text(f"Minutes {number}: the committee discussed its budget.")


def test_a_link_that_is_not_followed_is_named(folder, tmp_path):
    (tmp_path / "outside.txt").write_text(SAID)
    links = {"a.txt": tmp_path / "outside.txt", "loop.txt": "loop.txt", "gone.txt": "nowhere", "up": tmp_path}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    notes, listener = [], progress.Listener()
    listener.note = notes.append
    with progress.listening(listener):
        assert folders.Folder(folder).names == ["a.txt"]
    assert sorted(note.partition(":")[0] for note in notes) == [
        "Skipped gone.txt",
        "Skipped loop.txt",
        "Skipped up",
    ]


def test_the_index_reads_only_what_changed(folder, monkeypatch):
    fill(folder)
    read, read_document = [], folders.read_document
    monkeypatch.setattr(folders, "read_document", lambda *given: read.append(given) or read_document(*given))
    assert found(folder, BRIDGE) == [] and len(read) == 12
    file = folder / "old" / "new.txt"
    file.write_text(SAID)
    assert found(folder, BRIDGE) == ["old/new.txt"] == found(folder, BRIDGE) and len(read) == 13
    # An edit may keep both the size and the time of change, as a restored backup does.
    state = file.stat()
    file.write_text(TRAM.ljust(len(SAID)))
    os.utime(file, ns=(state.st_atime_ns, state.st_mtime_ns))
    assert found(folder, TRAM) == ["old/new.txt"] and len(read) == 14
    file.unlink()
    assert found(folder, TRAM) == [] and len(read) == 14


def test_an_interrupted_or_damaged_index_is_mended(folder, tmp_path, monkeypatch):
    class Impatient(progress.Listener):
        def advance(self, task, done, total):
            if done == 7:
                raise KeyboardInterrupt

    monkeypatch.setattr(folders, "FILES_PER_COMMIT", 3)
    fill(folder)
    (folder / "z.txt").write_text(SAID)
    with progress.listening(Impatient()), pytest.raises(KeyboardInterrupt):
        found(folder, BRIDGE)
    assert found(folder, BRIDGE) == ["z.txt"]
    next((tmp_path / "cache").glob("*.sqlite")).write_bytes(b"not a database" * 100)
    assert found(folder, BRIDGE) == ["z.txt"]


def test_no_claim_is_taken_for_the_indexs_own_syntax(folder):
    (folder / "a.txt").write_text(SAID)
    index = folders.FolderIndex(folders.Folder(folder))

    @given(st.lists(st.sampled_from([*"\"'*^:-+(){}\0 ", "NEAR", "NOT", "stems"]) | st.text(max_size=4)))
    def finds_it(noise):
        assert len(index.matching(f"{''.join(noise)} bridge", "en", 10)) == 1

    finds_it()


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("Physicians warn that cigarettes harm the lungs.", "Doctors say smoking damages breathing"),
        ("ทางเทศบาลแจ้งว่าห้องสมุดโฮล์มเปิดวันอาทิตย์ตั้งแต่เก้าโมงเช้า", "ห้องสมุดโฮล์มเปิดวันอาทิตย์"),
    ],
    ids=["by meaning", "with no spaces"],
)
def test_a_document_is_found_among_others(folder, text, claim):
    fill(folder, 30)
    (folder / "it.txt").write_text(text)
    assert found(folder, claim)[0] == "it.txt"
