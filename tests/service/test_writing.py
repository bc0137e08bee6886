import csv
import io
import json
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimeval.service.choices import FORMS, read_choices
from tests.service.conftest import problem

AWKWARD = ["<script>alert(1)</script>", "'}) MATCH (n) SET n.hit = 1 //", "=SUM(A1:A9)", "القمر ☾"]


def upload(client, path, **files):
    parts = {kind: (io.BytesIO(text.encode()), f"my {kind}.csv") for kind, text in files.items()}
    return client.post(path, data=parts)


def test_a_claim_is_added_corrected_labelled_and_removed(client, category):
    base = f"/api/categories/{category}"
    added = client.post(f"{base}/claims", json={"text": "Reeds float", "desk": "science"})
    path = added.headers["Location"]
    assert (added.status_code, added.json["desk"], added.json["verdict"]) == (201, "science", None)
    assert client.post(f"{base}/claims", json={"text": "Reeds float"}).headers["Location"] == path
    changed = client.patch(path, json={"speaker": "Bo", "label": False}).json
    assert (changed["text"], changed["speaker"], changed["verdict"]) == ("Reeds float", "Bo", "false")
    assert client.put(f"{path}/label", json={"label": None}).json["verdict"] is None

    first = client.get(f"{base}/history?limit=2").json
    rest = client.get(first["next"]).json
    changes = [(change["field"], change["new"]) for change in first["items"] + rest["items"]]
    assert changes == [("label", None), ("label", "false"), ("speaker", "Bo"), ("added", "Reeds float")]
    assert rest["next"] is None

    assert client.delete(path).status_code == 204
    problem(client.get(path), 404)
    assert client.delete(base).status_code == 204
    problem(client.get(base), 404)


def test_a_passage_is_added_corrected_and_removed(client, base):
    row = {"claim_id": "quiet", "url": "https://www.new.example/a", "text": "Indeed", "stance": "supports"}
    added = client.post(f"{base}/evidence", json=row)
    assert (added.status_code, added.json["domain"]) == (201, "new.example")
    assert client.post(f"{base}/evidence", json=[row]).json["evidence"]["unchanged"] == 1
    path = added.headers["Location"]
    assert client.patch(path, json={"stance": "refutes", "strength": 0.5}).json["side"] == "refutes"
    assert client.patch(f"{base}/domains/new.example", json={"trust": "distrust"}).json["trust"] == "distrust"
    assert client.delete(path).status_code == 204
    assert client.get(f"{base}/domains?trust=any").json["items"][0]["pages"] == 0
    assert client.patch(f"{base}/domains/new.example", json={"trust": None}).status_code == 204


@pytest.mark.parametrize("key", ["a/b", "sun/explanation", "100%", "%2F", "a?b#c", "/", "قمر 1"])
def test_any_id_has_a_url(client, base, key):
    added = client.post(f"{base}/claims", json={"id": key, "text": "Odd id"})
    for path in (added.headers["Location"], f"{base}/claims/{quote(key, safe='')}"):
        assert client.get(path).json["id"] == key
        assert client.put(f"{path}/label", json={"label": "true"}).json["id"] == key


@pytest.mark.parametrize(
    ("method", "path", "body", "cause"),
    [
        ("POST", "claims", {"id": "x"}, "text"),
        ("POST", "claims", [{"text": "Fine"}, {"text": "Bad", "date": "soon"}], "date"),
        ("POST", "claims", {"text": " "}, "text"),
        ("POST", "evidence", {"claim_id": "nobody", "url": "a.example"}, "nobody"),
        ("POST", "evidence", {"claim_id": "sun", "url": " "}, "url"),
        ("POST", "evidence", {"claim_id": "sun", "url": "a.example", "strength": 2}, "strength"),
        ("PATCH", "claims/sun", {"score": 1}, "score"),
        ("PUT", "claims/sun/label", {}, "label"),
        ("PUT", "claims/sun/label", {"label": "maybe"}, "half-true"),
        ("PATCH", "domains/liar.example", {"trust": 1}, "trust"),
    ],
)
def test_a_bad_body_names_its_cause_and_changes_nothing(client, evaluated, method, path, body, cause):
    assert cause in problem(client.open(f"{evaluated}/{path}", method=method, json=body), 422)
    assert client.get(evaluated).json["stale"] is False


@pytest.mark.parametrize("body", ["{", "null", '{"text": NaN}', r'{"text": "\ud83d"}', "[" * 5_000, b"\xff"])
def test_broken_json_is_400(client, evaluated, body):
    assert "JSON" in problem(client.post(f"{evaluated}/claims", data=body), 400)


@given(option=st.sampled_from(sorted(FORMS)), name=st.text(), value=st.text())
def test_a_choice_is_split_so_that_the_users_own_words_may_hold_an_equals_sign(option, name, value):
    name, value = (name, value.replace("=", "")) if option == "scale" else (name.replace("=", ""), value)
    assert read_choices(option, [f"{name}={value}", ""]) == {name.strip(): value}


def test_a_damaged_form_is_refused_or_is_a_conflict(client, category, base):
    values = (
        st.none() | st.booleans() | st.integers() | st.text(max_size=3) | st.lists(st.integers(), max_size=1)
    )
    names = st.sampled_from(["label", "text", "trust", "threshold", "stance", "exclude", "other"])
    forms = ["claim/label?id=sun", "claim/edit?id=sun", "quote?id=liar-sun", "source/trust?name=liar.example"]

    @given(st.sampled_from([*forms, "threshold"]), (st.dictionaries(names, values) | values).map(json.dumps))
    def is_answered(path, seen):
        form = {
            "seen": seen,
            "label": "true",
            "trust": "",
            "text": "The Sun is a star",
            "url": "liar.example",
        }
        assert client.post(f"/categories/{category}/{path}", data=form).status_code in (303, 409, 422)

    is_answered()


def test_files_are_uploaded(client, category):
    path = f"/api/categories/{category}/imports"
    files = {"claims": "id;text;lable\n1;One;x\n", "evidence": "claim_id,url\n1,a.example\n"}
    assert upload(client, f"{path}?dry_run=true", **files).json["claims"]["added"] == 1
    problem(client.get(f"/api/categories/{category}"), 404)
    report = upload(client, path, **files).json
    assert report["evidence"]["added"] == 1
    assert report["notes"][0].startswith("my claims.csv: no label was read")
    assert problem(upload(client, path, claims="text,label\nTwo,perhaps\n"), 422).startswith("my claims.csv")


def test_an_upload_with_a_stray_part_is_refused(client, base):
    parts = {"claims": (io.BytesIO(b"text\nNew\n"), "c.csv"), "dry_run": "true"}
    assert "dry_run" in problem(client.post(f"{base}/imports", data=parts), 422)
    assert "evidences" in problem(upload(client, f"{base}/imports", evidences="claim_id,url\n"), 422)
    assert client.get(base).json["claims"] == 5


def test_markup_cypher_and_formulas_stay_text(client, store, category):
    base = f"/api/categories/{category}"
    client.post(f"{base}/claims", json=[{"id": str(n), "text": text} for n, text in enumerate(AWKWARD)])
    for number, text in enumerate(AWKWARD):
        passage = {"claim_id": str(number), "url": "a.example", "title": text}
        assert client.post(f"{base}/evidence", json=passage).json["title"] == text
        (found,) = client.get(f"{base}/claims", query_string={"q": text}).json["items"]
        assert found["text"] == text
    assert not store.read("MATCH (k:Category) WHERE k.hit IS NOT NULL RETURN k.name")

    lines = client.get(f"{base}/exports/claims?format=jsonl").text.splitlines()
    assert [json.loads(line)["text"] for line in lines] == AWKWARD
    for what, column in (("claims", "text"), ("evidence", "title")):
        table = client.get(f"{base}/exports/{what}")
        assert table.headers["Content-Disposition"] == f"attachment; filename={category}-{what}.csv"
        cells = {row[column] for row in csv.DictReader(io.StringIO(table.text))}
        assert cells == {"'" + text if text.startswith("=") else text for text in AWKWARD}


def test_an_export_is_the_commands(client, cli, evaluated):
    printed = cli("export", evaluated.rpartition("/")[2], "domains").stdout_bytes
    assert client.get(f"{evaluated}/exports/domains").data == printed
    problem(client.get(f"{evaluated}/exports/everything"), 422)


def test_an_upload_says_how_it_was_read_and_takes_choices(client, category):
    path, claims = f"/api/categories/{category}/imports", "id,text,Rating\n1,One,Mostly True\n2,Two,Hmm\n"
    (asked,) = upload(client, path, claims=claims).json["files"]
    assert (asked["name"], asked["unused"]) == ("my claims.csv", ["Rating"])
    chosen = "column=claims.label=Rating&scale=Mostly True=half-true&scale=Hmm=false"
    (read,) = upload(client, f"{path}?{chosen}", claims=claims).json["files"]
    assert (read["columns"]["label"], read["scale"]) == (
        "Rating",
        {"Mostly True": "half-true", "Hmm": "false"},
    )
    assert "FIELD=HEADING" in problem(upload(client, f"{path}?column=label", claims=claims), 422)


def test_sources_are_merged_and_parted(client, base):
    account = quote("x.com/who", safe="")
    client.post(f"{base}/evidence", json={"claim_id": "sun", "url": "https://twitter.com/Who/status/1"})
    merged = client.put(f"{base}/domains/{account}/merge", json={"into": "honest.example"}).json
    assert (merged["merged"], merged["pages"]) == (["x.com/who"], 5)
    assert client.delete(f"{base}/domains/{account}/merge").status_code == 204
    assert client.get(f"{base}/domains/{account}").json["pages"] == 1
