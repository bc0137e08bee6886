import hashlib
import json
import logging
import signal
import subprocess
import sys
import threading
from datetime import UTC, datetime

import pytest

import claimeval
from claimeval import progress
from claimeval.errors import InputError, NotFoundError
from claimeval.gathering import client, fetch
from claimeval.gathering.finder import find_documents
from claimeval.pipeline import gather as workflow
from claimeval.store.categories import read_category, remember
from tests.gathering.gathered import (
    BRIDGE,
    LIBRARY,
    TRAM,
    add_claims,
    agreeing,
    claims,
    passages,
    publish,
    statuses,
)
from tests.loopback import Reply, article
from tests.loopback.services import KEY
from tests.service.running import eventually

ARABIC = "افتتح جسر المدينة أمام السيارات في الربيع"


def test_a_quote_keeps_its_engine_rank_hash_and_time(web, store, category, cli):
    add_claims(store, category, BRIDGE)
    urls = publish(web, BRIDGE, 1, 2)
    result = cli("gather", category)
    assert result.exit_code == 0 and "1 found" in result.stdout
    found = passages(store, category)
    assert [(row["url"], row["engine"], row["rank"]) for row in found] == [
        (urls[0], "searxng", 1),
        (urls[1], "searxng", 2),
    ]
    assert found[0]["text"] == agreeing(BRIDGE)
    assert found[0]["page_hash"] == hashlib.sha256(article(agreeing(BRIDGE)).encode()).hexdigest()
    assert 0 <= (datetime.now(UTC) - datetime.fromisoformat(found[0]["fetched_at"])).total_seconds() < 600
    assert "No claim needs a search" in cli("gather", category).stdout
    assert web.searches() == [BRIDGE] and passages(store, category) == found


def test_each_claim_has_its_own_outcome_and_only_failures_are_tried_again(web, store, category, cli):
    add_claims(store, category, BRIDGE, "nothing", "spent", "busy", "refused", "broken", "long " * 401)
    publish(web, BRIDGE, 1)
    web.trouble = {
        "spent": Reply({"message": "Not enough credits", "statusCode": 400}, 400),
        "busy": Reply({"message": "Too many requests", "statusCode": 429}, 429),
        "refused": Reply({"message": "Unauthorized.", "statusCode": 403}, 403),
        "broken": Reply("<html>Log in</html>"),
    }
    result = cli("gather", category, "--search", "serper", "--json")
    outcomes = ["found", "nothing-found", "out-of-credit", "throttled", "blocked", "failed", "failed"]
    assert statuses(store, category) == outcomes
    assert len(json.loads(result.stdout)["problems"]) == 6
    assert "longer than 2,000 characters" in claims(store, category)["c6"]["search_detail"]
    web.trouble.clear()
    web.services["serper"].requests.clear()
    cli("gather", category)
    assert sorted(web.searches("serper")) == ["broken", "busy", "refused", "spent"]
    assert statuses(store, category) == ["found", *["nothing-found"] * 5, "failed"]


def test_when_every_search_fails_so_does_the_command_and_no_key_is_kept(web, store, category, cli, caplog):
    caplog.set_level(logging.DEBUG, "urllib3")
    add_claims(store, category, BRIDGE)
    web.trouble[BRIDGE] = Reply({"error": f"Bad key {KEY}", "message": f"Bad key {KEY}"}, 401)
    result = cli("gather", category, "--search", "serpapi,serper")
    assert result.exit_code == 1 and "Bad key ..." in result.stdout
    stored = store.read("MATCH (n:Category {name: $name}) RETURN n {.*}", name=category)
    assert "/search?" in caplog.text
    assert KEY not in f"{result.output} {caplog.text} {stored} {claims(store, category)}"


def test_a_bad_page_falls_back_to_its_snippet_and_stops_nothing(web, store, category, monkeypatch):
    add_claims(store, category, BRIDGE)
    gone = web.publish(BRIDGE, 1, Reply("Gone", 404), snippet=f"{BRIDGE}, it says.")
    cursed = web.publish(BRIDGE, 2, "cursed")
    publish(web, BRIDGE, 3)
    read = fetch.read_document
    monkeypatch.setattr(
        fetch, "read_document", lambda body, *rest: 1 / 0 if body == b"cursed" else read(body, *rest)
    )
    gathering = claimeval.gather(store, category)
    assert gathering.unread == {"HTTP 404": 1, "unexpected ZeroDivisionError": 1}
    snippet, quote = passages(store, category)
    assert (snippet["origin"], snippet["unread"], quote["origin"]) == ("snippet", "HTTP 404", "page")
    assert claims(store, category)["c0"]["unread_urls"] == [gone, cursed]


def test_a_walls_snippet_stands_in_but_not_that_of_a_sites_search(web, store, category):
    add_claims(store, category, BRIDGE)
    wall = web.publish(BRIDGE, 1, article("We and our partners use cookies."), snippet=agreeing(BRIDGE))
    web.publish(BRIDGE, 2, article(f"No results were found for {BRIDGE}."), snippet=BRIDGE)
    assert sum(claimeval.gather(store, category).unread.values()) == 2
    [snippet] = passages(store, category)
    assert (snippet["url"], snippet["unread"]) == (wall, "the page only asks for consent to cookies")


def test_a_passage_is_stored_with_what_governs_it(web, store, category):
    add_claims(store, category, BRIDGE)
    web.publish(BRIDGE, 1, f"<h1>Three myths</h1><p>{BRIDGE}.</p>")
    claimeval.gather(store, category)
    assert "Three myths" in passages(store, category)[0]["page_context"]


def test_a_text_that_names_nobody_is_not_searched_for(web, store, category):
    add_claims(store, category, "She resigned on Friday")
    [problem] = claimeval.gather(store, category).problems
    assert problem["status"] == "nothing-found" and "names nobody" in problem["detail"]
    assert web.searches() == [] and claimeval.gather(store, category).skipped == 1


def test_a_thin_answer_with_no_passage_is_searched_again(web, store, category):
    add_claims(store, category, BRIDGE, TRAM)
    results = [{"url": web.site(1).add("/a", article(agreeing(BRIDGE)))}]
    web.services["searxng"].add(
        "/search", Reply({"results": results, "unresponsive_engines": [["bing", "CAPTCHA"]]})
    )
    claimeval.gather(store, category)
    assert statuses(store, category) == ["found", "blocked"]
    assert all("bing: CAPTCHA" in claim["search_detail"] for claim in claims(store, category).values())
    assert claimeval.gather(store, category).statuses == {"blocked": 1}


def test_what_was_left_out_for_one_claim_stays_out(web, store, category):
    add_claims(store, category, BRIDGE)
    kept, left_out = publish(web, BRIDGE, 1, 2)
    publish(web, BRIDGE, 3, date="2021-01-01")
    claimeval.gather(store, category, claim_ids=["c0"], exclude="127.0.1.2", before="2020-01-01")
    for options in {"claim_ids": ["c0"]}, {"exclude": "other.example", "before": "2022-01-01"}:
        claimeval.gather(store, category, refresh=True, **options)
        assert [row["url"] for row in passages(store, category)] == [kept]
    claimeval.gather(store, category, claim_ids=["c0"], exclude="none")
    assert [row["url"] for row in passages(store, category)] == [kept, left_out]


def test_a_failing_service_is_told_of_and_leaves_the_verdicts_current(web, store, category, cli, monkeypatch):
    monkeypatch.setattr(client, "PATIENCE_SECONDS", 0.01)
    add_claims(store, category, BRIDGE)
    before = read_category(store, category)["version"]
    told, note = threading.Event(), progress.note
    monkeypatch.setattr(
        progress, "note", lambda text: note(text) or ("Waiting for searxng" in text and told.set())
    )
    web.trouble[BRIDGE] = lambda _: told.wait() and Reply("Bad gateway", 502)
    result = cli("gather", category)
    assert result.exit_code == 1 and "Every search failed. searxng: HTTP 502" in result.stderr
    assert result.stderr.count("Waiting for searxng") == result.stderr.count("Trying searxng again") == 1
    assert read_category(store, category)["version"] == before


def test_check_reads_standard_input_and_takes_no_file_for_a_claim(web, store, category, cli):
    assert cli("check", "-", "--category", category, input=f"{BRIDGE}\r\n").exit_code == 0
    for text, given in ("notes.txt", None), ("-", f"{TRAM}\n{LIBRARY}"):
        result = cli("check", text, "--category", category, input=given)
        assert result.exit_code != 0 and "claimeval verify" in result.stderr
    assert [claim["text"] for claim in claims(store, category).values()] == [BRIDGE]


def test_pages_are_found_with_no_store(web):
    [url] = publish(web, BRIDGE, 1)
    web.trouble[TRAM] = Reply("Forbidden", 403)
    found, refused = find_documents([BRIDGE, TRAM])
    assert [(page.url, page.document.blocks[0].text) for page in found.pages] == [(url, agreeing(BRIDGE))]
    assert refused.pages == [] and "403" in str(refused.failures[0])


def test_pages_that_all_refuse_are_not_nothing_found_and_are_tried_again(web, store, category):
    add_claims(store, category, BRIDGE)
    web.publish(BRIDGE, 1, [Reply("No robots", 403), Reply(article(agreeing(BRIDGE)))])
    assert claimeval.gather(store, category).statuses == {"blocked": 1}
    assert claimeval.gather(store, category).statuses == {"found": 1}
    assert "unread_urls" not in claims(store, category)["c0"]


def test_a_second_provider_adds_to_the_first(web, store, category):
    add_claims(store, category, BRIDGE, LIBRARY)
    publish(web, BRIDGE, 1)
    web.publish(LIBRARY, 1, article(agreeing(TRAM)))
    web.wiki = {"Library": "Books are kept on shelves."}
    claimeval.gather(store, category)
    claimeval.gather(store, category, search=["searxng", "wikipedia"])
    assert statuses(store, category) == ["found", "nothing-found"]
    assert len(web.searches()) == 2 and len(passages(store, category)) == 1


def test_a_new_user_gets_wikipedia_and_is_told(web, store, category, cli, monkeypatch):
    for name in ("SEARXNG_URL", "SERPER_KEY", "SERPAPI_KEY"):
        monkeypatch.delenv(f"CLAIMEVAL_{name}")
    add_claims(store, category, BRIDGE)
    web.wiki = {"Arden bridge": f"A bridge of stone.\n== History ==\n{agreeing(BRIDGE)}"}
    assert "only Wikipedia is searched" in cli("gather", category).stderr
    [quote] = passages(store, category)
    assert quote["url"].endswith("/wiki/Arden_bridge") and quote["text"] == agreeing(BRIDGE)


def test_the_category_remembers_its_options_and_a_change_replaces_the_passages(web, store, category, cli):
    add_claims(store, category, "kale")
    web.publish("kale", 1, article("Kale is a cabbage that grows in winter."))
    web.publish("kale healthy food", 2, article("Kale is full of vitamins."))
    cli("gather", category)
    cli("gather", category, "--query", "{claim} healthy food")
    assert [row["text"] for row in passages(store, category)] == ["Kale is full of vitamins."]
    add_claims(store, category, "kale", "soda")
    cli("gather", category)
    assert web.searches() == ["kale", "kale healthy food", "soda healthy food"]
    cli("gather", category, "--query", "none", "--claim", "c1")
    assert web.searches()[3:] == ["soda"]


def test_a_cut_off_and_exclusions_hold_for_pages_and_redirects(web, store, category):
    claimeval.import_rows(store, category, [{"text": BRIDGE, "date": "2020-06-01"}])
    dated = "<meta property='article:published_time' content='{}'>".format
    early = web.publish(BRIDGE, 1, article(agreeing(BRIDGE), head=dated("2020-05-31")))
    web.publish(BRIDGE, 2, article(agreeing(BRIDGE), head=dated("2020-06-01")))
    [excluded] = publish(web, BRIDGE, 3)
    web.publish(BRIDGE, 4, Reply("", 302, {"Location": excluded}), snippet=BRIDGE)
    claimeval.gather(store, category, before="claim", exclude=["127.0.1.3", "fact-checkers"])
    assert [row["url"] for row in passages(store, category)] == [early]
    assert web.site(3).requests == []


def test_a_refresh_keeps_corrections_and_the_quotes_of_pages_that_are_down(web, store, category):
    add_claims(store, category, BRIDGE)
    urls = publish(web, BRIDGE, 1, 2, 3, 4)
    claimeval.gather(store, category)
    rewritten, judged, down, dropped = passages(store, category)
    claimeval.edit_evidence(store, category, judged["id"], stance="refutes")
    claimeval.drop_evidence(store, category, dropped["id"])
    web.site(1).add("/page-0", article(f"{BRIDGE}, we now hear."))
    web.site(2).add("/page-0", article("This page has moved on to other things."))
    web.site(3).add("/page-0", Reply("Down", 500))
    claimeval.gather(store, category, refresh=True)
    after = passages(store, category)
    assert [row["url"] for row in after] == urls[:3]
    assert after[0]["text"] == f"{BRIDGE}, we now hear." and after[0]["page_hash"] != rewritten["page_hash"]
    assert after[1]["stance"] == "refutes" and after[2] == down


def test_a_refresh_keeps_the_quotes_of_a_page_that_is_down_behind_a_redirect(web, store, category):
    add_claims(store, category, BRIDGE)
    moved = web.site(1).add("/moved", article(f"{BRIDGE}, the council says."))
    listed = web.publish(BRIDGE, 1, Reply("", 301, {"Location": moved}))
    publish(web, BRIDGE, 2)
    claimeval.gather(store, category)
    before = passages(store, category)[0]
    assert (before["url"], before["listed_url"]) == (moved, listed)
    web.site(1).add("/moved", Reply("Down", 500))
    claimeval.gather(store, category, refresh=True)
    assert passages(store, category)[0] == before


def test_a_refresh_whose_search_fails_loses_nothing(web, store, category):
    add_claims(store, category, BRIDGE)
    publish(web, BRIDGE, 1)
    claimeval.gather(store, category)
    before = passages(store, category)
    web.trouble[BRIDGE] = Reply("Too many", 429)
    assert claimeval.gather(store, category, refresh=True).statuses == {"throttled": 1}
    assert passages(store, category) == before != []


def test_snippets_come_from_two_engines_with_no_page_fetched(web, store, category, cli):
    add_claims(store, category, BRIDGE)
    urls = publish(web, BRIDGE, 1, 2, snippet="The same words.")
    cli("gather", category, "--snippets", "--search", "serpapi-google", "--search", "serpapi-bing")
    assert [(row["engine"], row["rank"], row["url"]) for row in passages(store, category)] == [
        ("serpapi-bing", 1, urls[1]),
        ("serpapi-bing", 2, urls[0]),
        ("serpapi-google", 1, urls[0]),
        ("serpapi-google", 2, urls[1]),
    ]
    assert web.site(1).requests == web.site(2).requests == []


def test_arabic_is_searched_in_arabic_or_through_english(web, store, category):
    add_claims(store, category, ARABIC)
    said = f"{ARABIC} كما تقول السجلات."
    web.dictionary = {ARABIC: BRIDGE, said: agreeing(BRIDGE)}
    own = web.publish(ARABIC, 1, article(said))
    [english] = publish(web, BRIDGE, 2)
    claimeval.gather(store, category)
    assert [(row["url"], row["text"]) for row in passages(store, category)] == [(own, said)]
    claimeval.gather(store, category, translate=True)
    [quote] = passages(store, category)
    assert (quote["url"], quote["text"], quote["original_text"]) == (english, said, agreeing(BRIDGE))
    asked = {request.fields["q"]: request.fields["language"] for request in web.services["searxng"].requests}
    assert asked == {ARABIC: "ar", BRIDGE: "en"}


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"search": "bing"}, InputError),
        ({"search": "documents"}, InputError),
        ({"query": "healthy food"}, InputError),
        ({"before": "01/02/2020"}, InputError),
        ({"language": "evil.example/"}, InputError),
        ({"exclude": "snopes"}, InputError),
        ({"claim_ids": ["c9"]}, NotFoundError),
    ],
    ids=str,
)
def test_a_bad_option_sends_nothing_and_is_not_remembered(web, store, category, options, error):
    add_claims(store, category, BRIDGE)
    with pytest.raises(error):
        claimeval.gather(store, category, **options)
    assert web.searches() == []
    assert claimeval.gather(store, category).statuses == {"nothing-found": 1}


@pytest.mark.parametrize("refresh", [False, True])
def test_a_listener_can_cancel_and_the_same_call_resumes(web, store, category, monkeypatch, refresh):
    class Impatient(progress.Listener):
        def advance(self, task, done, total):
            if done == total - 1:
                raise KeyboardInterrupt

    monkeypatch.setattr(workflow, "WRITE_SECONDS", 0)
    add_claims(store, category, BRIDGE, TRAM)
    if refresh:
        claimeval.gather(store, category)
    publish(web, BRIDGE, 1)
    publish(web, TRAM, 1)
    web.stall(TRAM)
    with progress.listening(Impatient()), pytest.raises(KeyboardInterrupt):
        claimeval.gather(store, category, refresh=refresh)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("gather-")]
    web.trouble.clear()
    gathering = claimeval.gather(store, category, refresh=refresh)
    assert (gathering.skipped, gathering.statuses) == (1, {"found": 1})


def test_a_killed_gathering_resumes_where_it_stopped(web, store, category):
    add_claims(store, category, BRIDGE, LIBRARY, TRAM)
    for claim in (BRIDGE, LIBRARY, TRAM):
        publish(web, claim, 1, 2)
    web.stall(TRAM)
    with subprocess.Popen([sys.executable, "-m", "claimeval", "gather", category]) as process:
        try:
            eventually(
                lambda: TRAM in web.searches() and statuses(store, category) == ["found", "found", None]
            )
        finally:
            process.kill()
    assert process.returncode == -signal.SIGKILL
    web.trouble.clear()
    web.services["searxng"].requests.clear()
    claimeval.gather(store, category)
    assert web.searches() == [TRAM] and len(passages(store, category)) == 6


def test_a_faulty_remembered_exclusion_is_named_and_can_be_replaced(web, store, category):
    add_claims(store, category, BRIDGE)
    remember(store, category, gather_options='{"exclude": ["a.example;b.example"]}')
    with pytest.raises(InputError, match="Cannot exclude"):
        claimeval.gather(store, category)
    assert claimeval.gather(store, category, exclude="a.example,b.example").searched == 1
