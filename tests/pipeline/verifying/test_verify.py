import json
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import claimeval
from claimeval import verify, verify_batch
from claimeval.errors import InputError, UnavailableError
from tests.conftest import run_command
from tests.loopback.server import Reply
from tests.loopback.web import article, pdf
from tests.pipeline.verifying.conftest import (
    BRIDGE,
    ELSEWHERE,
    OPENED,
    RESIDENTS,
    TOO_LONG,
    TOWN,
    by_words,
    verdicts,
)

pytestmark = pytest.mark.usefixtures("hub_models")
ANSWER = f"Good question! {OPENED} It is 1,200 metres long. {ELSEWHERE}"


def statuses(result):
    return [(citation["mark"], citation["status"]) for citation in result["citations"]]


def test_the_command_with_the_default_judge_needs_no_database(sources, tmp_path):
    environment = os.environ | {"NEO4J_URI": "", "CLAIMEVAL_HOME": str(tmp_path / "home")}
    command = [
        sys.executable,
        "-m",
        "claimeval",
        "verify",
        "-",
        "--against",
        sources,
        "--json",
        "--fail-on",
        "false",
    ]
    done = subprocess.run(command, input=ANSWER, env=environment, capture_output=True, text=True)
    assert done.returncode == 3, done.stderr
    result = json.loads(done.stdout)
    assert verdicts(result) == ["true", "false", "insufficient"]
    assert result == verify(ANSWER, [sources])
    assert not (tmp_path / "home").exists()


def test_quotes_say_where_they_stand(tmp_path):
    (tmp_path / "town.pdf").write_bytes(pdf("At the last census the town of Oxney had 9,050 residents."))
    result = verify(f"{ANSWER} {RESIDENTS}", [BRIDGE, tmp_path / "town.pdf"], stance=by_words)
    assert result["summary"] == {"true": 2, "false": 1, "conflicting": 0, "insufficient": 1}
    assert result["verdict"] == "false"
    _, length, penguins, residents = result["claims"]
    quote = length["quotes"][0]
    assert (length["text"], quote["stance"], quote["source"]) == (TOO_LONG, "refutes", "source 1")
    assert "900 metres\nlong" in quote["text"] == BRIDGE[quote["start"] : quote["end"]]
    assert quote["place"] == "line 3"
    assert (residents["quotes"][0]["source"], residents["quotes"][0]["place"]) == ("town.pdf", "page 1")
    assert (penguins["quotes"], penguins["reason"]) == ([], "No source speaks of it.")


def test_sources_that_disagree_conflict_even_under_one_name(tmp_path):
    files = [tmp_path / folder / "report.txt" for folder in "ab"]
    for file, text in zip(files, (TOO_LONG, BRIDGE), strict=True):
        file.parent.mkdir()
        file.write_text(text)
    assert verdicts(verify(TOO_LONG, files, stance=by_words)) == ["conflicting"]


def test_the_right_source_is_found_among_many():
    others = [f"The Elm Bridge number {number} is closed." for number in range(30)]
    (claim,) = verify(RESIDENTS, [*others, TOWN], stance=by_words)["claims"]
    assert (claim["verdict"], claim["quotes"][0]["source"]) == ("true", "source 31")


def test_a_text_does_not_bear_itself_out(sources):
    (sources / "answer.txt").write_text(ELSEWHERE)
    assert verdicts(verify(sources / "answer.txt", [sources], stance=by_words)) == ["insufficient"]


def test_an_unread_source_is_reported_and_takes_no_side(sources):
    (sources / "scan.pdf").write_bytes(pdf())
    result = verify(OPENED, [sources, " "], stance=by_words)
    assert verdicts(result) == ["true"]
    assert [unread["source"] for unread in result["unread"]] == ["scan.pdf", "source 2"]


def test_bad_input(sources):
    cases = [
        ({"against": [sources / "none.txt"]}, "none.txt does not exist"),
        ({"against": []}, "no source"),
        ({"against": [3]}, "not int"),
        ({"against": [{"name": "a"}]}, "should have a text"),
        ({"against": [{"text": "a", "date": "soon"}]}, "Source 1"),
        ({"against": [BRIDGE], "search": "wikipedia"}, "nothing is searched"),
        ({"against": [BRIDGE], "stance": "svm"}, "no judge"),
        ({"against": [BRIDGE], "category": "a b"}, "cannot name a category"),
        ({"sources": [BRIDGE]}, "no option"),
        ({"against": [BRIDGE], "language": "English"}, "a code such as en"),
        ({"against": [BRIDGE], "splitter": "axe"}, "no splitter"),
    ]
    for options, cause in cases:
        with pytest.raises(InputError, match=cause):
            verify(OPENED, **options)
    with pytest.raises(InputError, match="no judge"):
        verify_batch([{"text": OPENED}], [BRIDGE], stance="svm")


def test_exit_codes(sources, tmp_path):
    def code(text, *options):
        return run_command(
            "verify", "-", "--against", *sorted(sources.iterdir()), *options, input=text
        ).exit_code

    assert code("Hello there!", "--fail-on", "false", "--fail-on", "insufficient") == 0
    assert code(ELSEWHERE, "--fail-on", "false") == 0
    assert code(ELSEWHERE, "--fail-on", "insufficient") == 3
    assert code("", "--fail-on", "insufficient") == 1
    assert code(ELSEWHERE, "--output", tmp_path / "results.jsonl") == 2


def test_results_neither_replace_a_source_nor_become_one(sources, tmp_path):
    (tmp_path / "batch.jsonl").write_text(json.dumps({"text": OPENED}))
    for text, option in (("-", "--html"), (tmp_path / "batch.jsonl", "--output")):
        for against, target, cause in [
            (sources / "town.md", sources / "town.md", "overwrite"),
            (sources, sources / "town.md", "among the sources"),
            (sources, sources / "results.html", "among the sources"),
            (sources, tmp_path / "absent" / "results.html", "no folder"),
        ]:
            done = run_command("verify", text, "--against", against, option, target, input=OPENED)
            assert (done.exit_code, cause in done.stderr) == (1, True)
    assert {file.name: file.read_text() for file in sources.iterdir()} == {
        "bridge.txt": BRIDGE,
        "town.md": TOWN,
    }


def test_a_file_that_is_given_twice_is_one_source(sources):
    bridge, town = sources / "bridge.txt", sources / "town.md"
    (claim,) = verify(OPENED, [sources, bridge], stance=by_words)["claims"]
    assert [quote["source"] for quote in claim["quotes"]] == ["bridge.txt"]
    result = verify(f"{OPENED}[2] {RESIDENTS}[3]", [bridge, bridge, town], stance=by_words)
    assert statuses(result) == [("[2]", "supported"), ("[3]", "supported")]


def test_two_uploads_under_one_name_keep_their_format():
    uploads = [{"name": "town.txt", "data": text.encode()} for text in (OPENED, RESIDENTS)]
    result = verify(RESIDENTS, uploads, stance=by_words)
    assert (verdicts(result), result["unread"]) == (["true"], [])


def test_a_language_code_may_be_in_capitals():
    assert verdicts(verify(ANSWER, [BRIDGE], language="EN", stance=by_words))[:2] == ["true", "false"]


def test_a_claim_in_place_of_a_file_gets_a_hint():
    assert "claimeval check" in run_command("verify", OPENED).stderr


def test_a_batch_with_sources_under_another_key_is_not_searched_for(web):
    rows = [{"text": RESIDENTS, "contexts": [TOWN]}]
    with pytest.raises(InputError, match="no sources, but has `contexts`"):
        verify_batch(rows, stance=by_words)
    assert web.searches() == []
    web.publish(RESIDENTS, 1, article(TOWN))
    mixed = verify_batch([*rows, {"text": TOO_LONG, "against": [BRIDGE]}], stance=by_words, search="searxng")
    assert [result["verdict"] for result in mixed] == ["true", "false"]
    assert len(web.searches()) == 1


def test_numbered_citations_follow_the_order_of_the_sources():
    text = f"{OPENED}[1][2] {TOO_LONG[:-1]} [1]. {RESIDENTS} [3] {OPENED[:-1]} and has golden towers [1]."
    result = verify(text, [BRIDGE, TOWN], stance=by_words)
    assert statuses(result) == [
        ("[1]", "supported"),
        ("[2]", "unsupported"),
        ("[1]", "contradicted"),
        ("[3]", "unread"),
        ("[1]", "partly-supported"),
    ]
    assert verdicts(result) == ["true", "false", "true", "true", "insufficient"]


def test_a_list_of_references_comes_before_the_order(sources):
    text = (
        f"{OPENED}[2] {RESIDENTS}[1] {RESIDENTS}[3]\n\nSources:\n1. town.md\n2. See bridge.txt\n3. other.pdf"
    )
    result = verify(text, [sources / "bridge.txt", sources / "town.md", TOWN], stance=by_words)
    assert statuses(result) == [("[2]", "supported"), ("[1]", "supported"), ("[3]", "unread")]


def test_a_link_is_not_taken_for_another_sites_page():
    against = [{"url": "https://a.example/report", "text": BRIDGE}]
    result = verify(f"{OPENED} https://b.example/report", against, stance=by_words, links=False)
    assert statuses(result) == [("https://b.example/report", "unread")]


def test_links_are_fetched_but_only_given_sources_decide(web):
    page, gone = web.site(1).add("/a", article(TOWN)), web.site(1).add("/b", Reply(status=404))
    text = f"{RESIDENTS[:-1]} ([source]({page})). {OPENED[:-1]} [1].\n\n[1]: {gone}"
    assert statuses(verify(text, [BRIDGE], stance=by_words, links=False)) == [
        (page, "unread"),
        ("[1]", "unread"),
    ]
    assert statuses(verify(text, [{"url": page, "text": TOWN}], stance=by_words, links=False))[0] == (
        page,
        "supported",
    )
    assert web.site(1).requests == []
    result = verify(text, [BRIDGE], stance=by_words)
    assert statuses(result) == [(page, "supported"), ("[1]", "unread")]
    assert verdicts(result) == ["insufficient", "true"]
    assert "404" in result["unread"][0]["reason"]


def test_a_link_to_this_machine_is_refused_by_default(web, monkeypatch):
    monkeypatch.delenv("CLAIMEVAL_FETCH_FROM")
    page = web.site(1).add("/a", article(TOWN))
    assert statuses(verify(f"{RESIDENTS} {page}", [BRIDGE], stance=by_words)) == [(page, "unread")]
    assert web.site(1).requests == []


def test_with_no_sources_it_searches(web):
    url = web.publish(RESIDENTS, 1, article(TOWN))
    web.trouble[OPENED] = Reply(status=400)
    found, failed = verify(f"{RESIDENTS} {OPENED}", stance=by_words)["claims"]
    assert (found["verdict"], found["quotes"][0]["url"]) == ("true", url)
    assert (failed["verdict"], "did not finish" in failed["reason"]) == ("insufficient", True)
    with pytest.raises(UnavailableError, match="Every search failed"):
        verify(OPENED, stance=by_words)


def test_a_category_stores_the_document_and_goes_by_records(store, category, sources):
    def run():
        return verify(ANSWER, [sources], category=category, store=store, stance=by_words)

    first = run()
    assert verdicts(first) == ["true", "false", "insufficient"]
    assert first["claims"][1]["quotes"][0]["place"] == "line 3"
    assert verdicts(run()) == verdicts(first)
    query = """MATCH (d:Document {category: $category})-[made:MAKES_CLAIM]->(c:Claim)
        RETURN d.id AS document, c.id AS id, c.verdict AS verdict ORDER BY made.start"""
    stored = [
        {"document": first["document"], "id": c["id"], "verdict": c["verdict"]} for c in first["claims"]
    ]
    assert store.read(query, category=category) == stored

    (sources / "bridge.txt").write_text(BRIDGE.replace("900", "1,200"))
    assert verdicts(run()) == ["true", "true", "insufficient"]
    claimeval.set_source(store, category, "bridge.txt", trust="ignore")
    assert verdicts(run()) == ["insufficient"] * 3
    claimeval.drop_category(store, category)
    assert store.read("MATCH (d:Document {category: $category}) RETURN d", category=category) == []


def test_nameless_sources_share_no_record(store, category):
    for text, source in (
        (OPENED, BRIDGE),
        (RESIDENTS, TOWN),
        (RESIDENTS, {"name": "Town notes (1)", "text": TOWN}),
    ):
        assert verdicts(verify(text, [source], category=category, store=store, stance=by_words)) == ["true"]
    assert len(store.read("MATCH (d:Domain {category: $category}) RETURN d", category=category)) == 3


def test_a_batch_resumes_and_notices_changes(sources, tmp_path):
    rows = [
        {"id": "a", "text": OPENED, "against": [{"path": "sources/bridge.txt"}]},
        {"text": " "},
        {"id": "c", "text": RESIDENTS},
    ]
    batch, output, judged = tmp_path / "batch.jsonl", tmp_path / "results.jsonl", []
    batch.write_text("\r\n".join(map(json.dumps, rows)), encoding="utf-8-sig")

    def judge(claim, text):
        judged.append(claim)
        if judged == [OPENED, RESIDENTS]:
            raise KeyboardInterrupt
        return by_words(claim, text)

    def run():
        return verify_batch(batch, [TOWN], output=output, stance=judge)

    with pytest.raises(KeyboardInterrupt):
        run()
    with output.open("a") as file:
        file.write('{"fingerprint": "12ab", "id": "c", "verd')
    results = run()
    assert judged == [OPENED, RESIDENTS, RESIDENTS]
    assert [(r["id"], r.get("verdict"), r.get("error")) for r in results] == [
        ("a", "true", None),
        (2, None, "The text is empty."),
        ("c", "true", None),
    ]
    assert list(map(json.loads, output.read_text().splitlines())) == results
    (sources / "bridge.txt").write_text(BRIDGE.replace("1932", "1950."))
    assert run()[0]["verdict"] == "false"
    assert judged[3:] == [OPENED]


CELLS = st.recursive(
    st.none() | st.booleans() | st.floats() | st.sampled_from(["", OPENED, "\0", "a.txt"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["text", "path", "name", "url", "date", "title"]), inner, max_size=3
        )
    ),
    max_leaves=4,
)


@given(st.fixed_dictionaries({"id": CELLS, "text": st.just(OPENED) | CELLS, "against": CELLS}))
def test_any_row_of_a_batch_gives_a_result_or_an_error_and_resumes(hub_models, tmp_path_factory, row):
    batch, output = (tmp_path_factory.mktemp("batch") / name for name in ("in.jsonl", "out.jsonl"))
    batch.write_text(json.dumps(row))
    first, again = (claimeval.verify_batch(batch, [BRIDGE], output=output, stance=by_words) for _ in range(2))
    assert ("claims" in first[0]) != ("error" in first[0])
    assert json.dumps(again) == json.dumps(first)


def test_a_batch_overwrites_no_other_file(tmp_path):
    batch, notes = tmp_path / "batch.jsonl", tmp_path / "notes.txt"
    batch.write_text(json.dumps({"id": 1, "text": ELSEWHERE, "against": [TOWN]}))
    notes.write_text(batch.read_text())
    for output in (batch, notes):
        before = output.read_text()
        assert run_command("verify", batch, "--output", output).exit_code == 1
        assert output.read_text() == before
    done = run_command("verify", batch, "--json", "--fail-on", "insufficient")
    assert (done.exit_code, json.loads(done.stdout)["id"]) == (3, 1)
    batch.write_text('{"text": "a"}\n{oops')
    assert "Line 2" in run_command("verify", batch).stderr


def test_a_web_pages_links_are_its_citations(tmp_path):
    town, bridge = "https://town.example/a", "https://bridge.example/a"
    page = article("FIRST").replace(
        "FIRST",
        f'Oxney had <a href="{town}">9,050 residents</a>. {OPENED}<sup><a href="{bridge}">1</a></sup>',
    )
    (tmp_path / "a.html").write_text(page)
    against = [{"url": town, "text": TOWN}, {"url": bridge, "text": BRIDGE}]
    result = verify(tmp_path / "a.html", against, stance=by_words, links=False)
    assert statuses(result) == [(town, "supported"), (bridge, "supported")]


def test_without_a_category_the_driver_is_not_imported(hub_models):
    code = (
        "import sys, claimeval.service.cli;"
        f"result = claimeval.verify({OPENED!r}, [{OPENED!r}], stance=lambda claim, text: 'supports');"
        "print(result['verdict'], 'neo4j' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "true False\n"
