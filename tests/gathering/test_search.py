import datetime
import json
import logging
import re
import traceback
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimeval.errors import InputError
from claimeval.gathering import client
from claimeval.gathering.finder import find_documents
from claimeval.gathering.outcomes import Status, WebError
from claimeval.gathering.plan import Plan
from claimeval.gathering.search import choose_providers, provider_class
from claimeval.gathering.search.google import Serper
from claimeval.gathering.search.provider import Query, result_of, search
from claimeval.gathering.session import Session
from claimeval.gathering.settings import WebSettings, service_settings
from claimeval.gathering.sites import sites_of
from claimeval.gathering.translate import Translator
from claimeval.reading.documents.document import Block, Review
from tests.gathering.gathered import BRIDGE
from tests.loopback import Reply
from tests.loopback.services import KEY

ENGINES = ["searxng", "serper", "serpapi-google", "serpapi-bing"]


def provider(name, store=None, **settings):
    return provider_class(name)(name, Session(WebSettings.load(**settings), store))


def find(name, text="tea", count=10, before=None, exclude=(), language="en", **settings):
    return search(provider(name, **settings), Query(text, language, count, before, sites_of(*exclude)))


def fill(web, count):
    for number in range(1, count + 1):
        web.list("tea", f"https://site-{number}.example/", snippet=f"Snippet {number}")


def sent(web, name):
    return [
        request.fields
        for request in web.services[name.removesuffix("-google").removesuffix("-bing")].requests
    ]


@pytest.mark.parametrize("name", ENGINES)
def test_results_keep_engine_and_rank_across_pages(web, name):
    fill(web, 25)
    results = find(name, count=23)
    numbers = range(25, 2, -1) if name == "serpapi-bing" else range(1, 24)
    assert [result.snippet for result in results] == [f"Snippet {number}" for number in numbers]
    assert [(result.engine, result.rank) for result in results] == [(name, rank) for rank in range(1, 24)]
    assert len(sent(web, name)) == 3


@pytest.mark.parametrize("name", [*ENGINES, "wikipedia", "tavily", "fact-checks"])
def test_no_results_is_no_error(web, monkeypatch, name):
    monkeypatch.setenv("CLAIMEVAL_FACT_CHECKS_KEY", KEY)
    assert find(name) == []
    assert [fields.get("no_cache") for fields in sent(web, name)] == [None, "true"][: 1 + ("serpapi" in name)]


@pytest.mark.parametrize("name", [*ENGINES, "wikipedia", "tavily", "fact-checks"])
@pytest.mark.parametrize("body", [{"hits": [{"url": "https://a.example/"}]}, {"query": {"hits": []}}, "[]"])
def test_a_reply_of_another_shape_is_a_failure_and_not_an_empty_search(web, monkeypatch, name, body):
    monkeypatch.setenv("CLAIMEVAL_FACT_CHECKS_KEY", KEY)
    web.trouble[BRIDGE] = Reply(body)
    (failure,) = find_documents([BRIDGE], search=name)[0].failures
    assert failure.status == Status.FAILED
    assert str(failure).startswith(f"{name}: the reply ")


def test_a_providers_own_mistake_names_it(web, monkeypatch):
    monkeypatch.setattr(Serper, "replies", lambda *_: {}["hits"])
    (failure,) = find_documents([BRIDGE], search="serper")[0].failures
    assert str(failure) == "serper: unexpected KeyError"


@pytest.mark.parametrize("body", [{}, {"credits": 1}, {"organic": []}])
def test_serper_may_leave_its_results_out_of_an_empty_reply(web, body):
    web.trouble["tea"] = Reply(body)
    assert find("serper") == []


@pytest.mark.parametrize("name", [*ENGINES, "wikipedia", "tavily", "fact-checks"])
def test_a_damaged_reply_gives_results_or_a_reason(web, monkeypatch, name):
    """Each value of a sound reply is replaced in turn by values of the other JSON types."""
    monkeypatch.setenv("CLAIMEVAL_FACT_CHECKS_KEY", KEY)
    monkeypatch.setattr(client, "TRIES", 1)
    web.list("tea", "https://a.example/", snippet="Tea", date="2020-01-01", claim="Tea is wet", rating="True")
    web.wiki["tea"] = "Tea is wet."
    assert len(find(name, count=1)) == 1
    server = web.services[name.partition("-")[0] if "serpapi" in name else name]
    asked = server.requests[0]
    for damaged in damaged_copies(server.answer(asked).body):
        web.trouble["tea"] = Reply(json.dumps(damaged))
        with suppress(WebError):
            assert all(result.url.startswith("http") for result in find(name, count=1))


def damaged_copies(value):
    yield from (None, 7, "\ud83d[", [7], {"x": 7})
    if isinstance(value, dict):
        yield from (value | {name: copy} for name in value for copy in damaged_copies(value[name]))
    elif isinstance(value, list) and value:
        yield from ([copy] for copy in damaged_copies(value[0]))


def test_a_login_in_a_services_address_is_sent_but_never_stored(web, store, monkeypatch):
    wiki = web.services["wikipedia"]
    monkeypatch.setenv("CLAIMEVAL_WIKIPEDIA_URL", wiki.url.replace("//", "//ada:moonberries@"))
    web.wiki["Tea"] = "Tea is a drink."
    (result,) = search(provider("wikipedia", store), Query("tea", "en", 10))
    assert result.read().url == f"{wiki.url}/wiki/Tea"
    assert all("Authorization" in request.headers for request in wiki.requests)
    assert store.read("MATCH (p:Pace) WHERE p.service CONTAINS 'moonberries' RETURN p") == []


def test_a_short_reply_buys_no_second_one_but_an_exclusion_does(web):
    fill(web, 8)
    assert len(find("serper")) == 8 and len(sent(web, "serper")) == 1
    web.results.clear()
    fill(web, 12)
    assert [result.rank for result in find("serper", exclude=["site-2.example"])] == [1, *range(3, 12)]


def test_paging_stops_when_results_repeat_or_end_in_an_error(web):
    first = Reply({"results": [{"url": "https://a.example/"}, {"title": "no URL"}, None]})
    for second in first, Reply("", 404):
        web.services["searxng"].add("/search", [first, second])
        assert [result.url for result in find("searxng")] == ["https://a.example/"]
    assert len(sent(web, "searxng")) == 4


@pytest.mark.parametrize(("code", "status"), [(500, Status.FAILED), (429, Status.THROTTLED)])
def test_a_later_page_that_fails_leaves_the_search_unfinished_and_keeps_the_first(web, code, status):
    first = Reply({"results": [{"url": "https://a.example/", "content": "Tea is a drink."}]})
    web.services["searxng"].add("/search", [first, *[Reply("", code)] * client.TRIES])
    (found,) = find_documents(["tea"], search="searxng", snippets=True)
    assert [passage.url for passage in found.passages] == ["https://a.example/"]
    assert (found.answered, [failure.status for failure in found.failures]) == ([], [status])


@pytest.mark.parametrize("date", [1751371200, 1751371200000, 1751371200.0, "1751371200", 20250701])
def test_a_date_may_be_a_number(date):
    assert result_of({"at": date}, Query("tea", "en", 1), "url", "text", "at").date == "2025-07-01"


@pytest.mark.parametrize(
    ("name", "reply", "status", "said"),
    [
        ("searxng", Reply("Forbidden", 403), Status.BLOCKED, "search.formats"),
        ("searxng", Reply("Too Many Requests", 429), Status.THROTTLED, "limiter"),
        ("searxng", Reply({"error": "search error"}, 500), Status.FAILED, "search error"),
        ("searxng", Reply({"error": "Invalid value"}, 400), Status.FAILED, "Invalid value"),
        ("searxng", Reply("", 302, {"Location": "/elsewhere"}), Status.FAILED, "redirects"),
        ("searxng", Reply("<html>Log in</html>"), Status.FAILED, "not JSON"),
        (
            "searxng",
            Reply({"results": [], "unresponsive_engines": [["bing", "Délai"]]}),
            Status.BLOCKED,
            "bing",
        ),
        ("serper", Reply({"message": "Not enough credits"}, 400), Status.OUT_OF_CREDIT, "credits"),
        ("serper", Reply({"message": "Missing query"}, 400), Status.FAILED, "Missing query"),
        ("serper", Reply({"message": "Unauthorized."}, 403), Status.BLOCKED, "CLAIMEVAL_SERPER_KEY"),
        ("serper", Reply({"message": "Slow down"}, 429), Status.THROTTLED, "Slow down"),
        (
            "serpapi-google",
            Reply({"error": "You have run out of searches."}, 429),
            Status.OUT_OF_CREDIT,
            "run out",
        ),
        ("serpapi-google", Reply({"error": "Hourly throughput exceeded."}, 429), Status.THROTTLED, "Hourly"),
        ("serpapi-google", Reply({"error": "Account deleted."}, 403), Status.BLOCKED, "deleted"),
        (
            "serpapi-bing",
            Reply({"search_metadata": {"status": "Error"}, "error": "Oops"}),
            Status.FAILED,
            "Oops",
        ),
        ("serpapi-bing", Reply({"search_metadata": {"status": "Queued"}}), Status.FAILED, "Queued"),
        ("tavily", Reply({"detail": {"error": "Plan limit"}}, 432), Status.OUT_OF_CREDIT, "Plan limit"),
        ("tavily", Reply({"detail": {"error": "Unauthorized"}}, 401), Status.BLOCKED, "TAVILY_KEY"),
        ("tavily", Reply({"error": {"message": "Daily cap."}}, 429), Status.OUT_OF_CREDIT, "Daily cap"),
        (
            "fact-checks",
            Reply({"error": {"message": "API key not valid."}}, 400),
            Status.BLOCKED,
            "CHECKS_KEY",
        ),
        ("fact-checks", Reply({"error": {"message": "Quota"}}, 429), Status.THROTTLED, "Quota"),
        ("wikipedia", Reply({"error": {"code": "ratelimited"}}), Status.THROTTLED, "ratelimited"),
        ("wikipedia", Reply({"error": {"code": "badvalue"}}), Status.FAILED, "badvalue"),
        ("wikipedia", Reply("", 429, {"Retry-After": 999}), Status.THROTTLED, "999 s"),
        ("wikipedia", Reply({}), Status.FAILED, "not MediaWiki"),
    ],
)
def test_each_failure_has_its_status(web, name, reply, status, said):
    web.trouble["tea"] = reply
    with pytest.raises(WebError, match=said) as raised:
        find(name)
    assert raised.value.status == status
    assert "/elsewhere" not in web.services["searxng"].paths


@pytest.mark.parametrize("code", ["ratelimited", "maxlag", "cirrussearch-too-busy-error"])
def test_a_busy_wiki_is_asked_again(web, code):
    found = Reply({"query": {"search": [{"title": "Tea"}]}})
    web.services["wikipedia"].add("/w/api.php", [Reply({"error": {"code": code}}), found])
    assert [result.title for result in find("wikipedia")] == ["Tea"]


def test_a_service_that_keeps_refusing_is_left_alone(web):
    web.trouble["tea"] = Reply({"message": "Not enough credits"}, 400)
    serper = provider("serper")
    for _ in range(20):
        with pytest.raises(WebError, match=r"^Not enough credits$") as raised:
            search(serper, Query("tea", "en", 10))
        assert raised.value.status == Status.OUT_OF_CREDIT
    assert len(sent(web, "serper")) == client.FAILURES_IN_A_ROW


@pytest.mark.parametrize("reply", [None, Reply([], None)], ids=["quoted back", "connection lost"])
@pytest.mark.parametrize(("name", "field"), [("serpapi-google", "api_key"), ("fact-checks", "key")])
def test_a_key_reaches_no_error_or_log(web, caplog, monkeypatch, reply, name, field):
    key = "-".join(["wrong", "key"])
    monkeypatch.setenv("CLAIMEVAL_SERPAPI_KEY", key)
    monkeypatch.setenv("CLAIMEVAL_FACT_CHECKS_KEY", key)
    web.trouble["tea"] = reply
    with caplog.at_level(logging.DEBUG), pytest.raises(WebError) as raised:
        find(name)
    assert sent(web, name)[0][field] == key
    assert "urllib3" in caplog.text
    assert key not in caplog.text + "".join(traceback.format_exception(raised.value))


def test_a_pasted_key_is_trimmed_and_a_broken_one_is_not_shown(monkeypatch):
    monkeypatch.setenv("CLAIMEVAL_SERPER_KEY", " abc\n")
    assert service_settings("serper").key.get_secret_value() == "abc"
    monkeypatch.setenv("CLAIMEVAL_SERPER_KEY", "abc\ndef")
    with pytest.raises(InputError, match="serper_key") as raised:
        service_settings("serper")
    assert "abc" not in str(raised.value)


def test_searxng_takes_no_command_from_a_claim(web):
    assert find("searxng", "!!g Tea :fr is <3 !wp good! at 5:30 !", language="ar") == []
    assert sent(web, "searxng")[0] == {
        "q": "g Tea fr is 3 wp good! at 5:30",
        "format": "json",
        "language": "ar",
        "pageno": "1",
    }


@pytest.mark.parametrize(
    ("name", "uncorrected"), [("serper", {"autocorrect": False}), ("serpapi-google", {"nfpr": "1"})]
)
def test_google_gets_the_language_the_cut_off_and_at_most_32_words(web, name, uncorrected):
    find(name, "the tea " * 20 + "ending", before=datetime.date(2020, 3, 1))
    expected = {"q": "tea " * 20 + "ending", "hl": "en", "tbs": "cdr:1,cd_min:1/1/1900,cd_max:2/29/2020"}
    assert sent(web, name)[0].items() >= (expected | uncorrected).items()


@pytest.mark.parametrize("name", ["searxng", "serper"])
def test_results_dated_from_the_cut_off_on_are_dropped(web, name):
    for number, date in enumerate(["Feb 29, 2020", "2020-03-01T08:00:00", "3 days ago", None, "unknown"]):
        web.list("tea", f"https://site-{number}.example/", date=date)
    results = find(name, before=datetime.date(2020, 3, 1))
    assert [(result.rank, result.date) for result in results] == [(1, "2020-02-29"), (4, None), (5, None)]


def test_a_goto_link_is_not_credited_to_google(web):
    web.list("tea", "/goto?url=CAESopaque", shown="https://tea.example › history")
    web.list("tea", "https://www.google.com/goto?url=https://leaf.example/a")
    opaque, plain = find("serpapi-google")
    assert (opaque.url, plain.url, plain.read) == ("https://tea.example/", "https://leaf.example/a", None)
    assert [fields.get("no_cache") for fields in sent(web, "serpapi")] == [None, "true"]
    with pytest.raises(WebError, match="hid the page's address"):
        opaque.read()


def test_a_reply_whose_every_link_is_hidden_is_a_failure(web):
    web.list("tea", "/goto?url=CAESopaque")
    with pytest.raises(WebError, match="1 of 1 results had no address"):
        find("serper")


def test_bing_gets_the_languages_market(web):
    find("serpapi-bing", language="de"), find("serpapi-bing", language="sw")
    assert [fields.get("mkt") for fields in sent(web, "serpapi")] == ["de-DE", "de-DE", None, None]


def test_a_claims_operators_are_plain_words_and_a_templates_still_work():
    plan = Plan(query='"{claim}" -site:spam.example')
    query = plan.query_for('It was -40 OR "colder" at site:pole, a well-known 3-2 win at 5:30')
    assert query == '"It was 40 or colder at site pole, a well-known 3-2 win at 5:30" -site:spam.example'


@given(
    st.lists(st.sampled_from([*'"“-+~|*:( ', "site", "intitle", "OR", "NOT", "tea", "{claim}"]), max_size=10)
)
def test_no_claim_gives_a_search_engine_an_operator(pieces):
    query = Plan().query_for("".join(pieces))
    assert not re.search(r"""["“|*]|(?<!\S)[-+~]+[^-+~\s]|\bsite:\S|\b(?:OR|NOT)\b""", query)


def test_tavily_works_with_a_key_or_without(web, monkeypatch):
    fill(web, 3)
    before = datetime.date(2020, 3, 1)
    assert [result.rank for result in find("tavily", before=before, exclude=["site-2.example"])] == [1, 3]
    monkeypatch.setenv("CLAIMEVAL_TAVILY_KEY", KEY)
    assert find("tavily")[0].snippet == "Snippet 1"
    keyless, keyed = web.services["tavily"].requests
    assert (keyless.fields["end_date"], keyless.fields["exclude_domains"]) == (
        "2020-02-29",
        ["site-2.example"],
    )
    assert "Authorization" not in keyless.headers and "X-Tavily-Access-Mode" not in keyed.headers


def test_a_fact_check_is_a_document_with_its_reviews(web, monkeypatch):
    monkeypatch.setenv("CLAIMEVAL_FACT_CHECKS_KEY", KEY)
    for claim, rating in ("Tea cures colds", "False"), ("Tea has caffeine", "True"):
        web.list("tea", "https://checks.example/tea", claim=claim, rating=rating, date="2021-05-04T00:00:00Z")
    (result,) = find("fact-checks")
    document = result.read().document
    assert document.reviews == (Review("Tea cures colds", "False"), Review("Tea has caffeine", "True"))
    assert (document.date, document.blocks) == ("2021-05-04", ())


def test_a_rate_limit_holds_across_gatherings_that_share_a_store(web, store, monkeypatch):
    monkeypatch.setenv("CLAIMEVAL_SEARXNG_PER_MINUTE", "2")
    site = web.site(200)
    monkeypatch.setenv("CLAIMEVAL_SEARXNG_URL", site.url)
    site.add("/search", Reply({"results": []}))
    first, second, third = (provider("searxng", store, longest_wait=5) for _ in range(3))
    assert search(first, Query("tea", "en", 10)) == search(second, Query("tea", "en", 10)) == []
    with pytest.raises(WebError, match="pause"):
        search(third, Query("tea", "en", 10))
    assert len(site.requests) == 2


def test_wikipedia_gives_plain_text_and_no_date(web):
    web.wiki["Green tea?"] = "Green tea is a drink.\n\n== History ==\nIt comes from China."
    (result,) = find("wikipedia", 'intitle:"green" -tea ' + "leaves " * 60)
    assert result.url == web.services["wikipedia"].url + "/wiki/Green_tea%3F"
    assert result.snippet.endswith("China. & more") and "<" not in result.snippet
    assert result.date is None
    assert result.read().document.blocks == (
        Block("Green tea is a drink."),
        Block("History", "heading", 2),
        Block("It comes from China."),
    )
    assert sent(web, "wikipedia")[0]["srsearch"].startswith("intitle green tea leaves")
    assert sent(web, "wikipedia")[0]["srqdprofile"] == "perfield_builder_relaxed"


def test_wikipedia_is_searched_in_the_claims_language(web, monkeypatch):
    wiki = web.services["wikipedia"]
    wiki.add("/ar/w/api.php", Reply({"query": {"search": []}}))
    monkeypatch.setenv("CLAIMEVAL_WIKIPEDIA_URL", wiki.url + "/{language}")
    assert find("wikipedia", language="ar") == []


@pytest.mark.parametrize(
    ("settings", "providers"),
    [
        ("", ["wikipedia"]),
        ("SERPER_KEY=k", ["serper"]),
        ("TAVILY_KEY=k", ["tavily"]),
        ("SERPER_KEY=k FACT_CHECKS_KEY=k", ["serper", "fact-checks"]),
        ("SERPER_KEY=k FACT_CHECKS_KEY=k DOCUMENTS=papers", ["documents"]),
        ("SEARCH=Serper,serpapi,tavily SERPER_KEY=k SERPAPI_KEY=k", ["serper", "serpapi-google", "tavily"]),
    ],
)
def test_the_default_is_what_is_set_up(monkeypatch, settings, providers):
    for setting in settings.split():
        monkeypatch.setenv(*f"CLAIMEVAL_{setting}".split("="))
    assert choose_providers([], WebSettings.load()) == providers


@pytest.mark.parametrize(
    ("name", "setting"), [("searxng", "SEARXNG_URL"), ("fact-checks", "FACT_CHECKS_KEY")]
)
def test_a_missing_setting_is_named(name, setting):
    with pytest.raises(InputError, match=f"CLAIMEVAL_{setting}"):
        choose_providers([name], WebSettings.load())


@pytest.mark.parametrize(
    ("url", "excluded"),
    [
        ("https://www.snopes.com/fact-check/a", True),
        ("https://web.archive.org/web/20200101000000/https://www.PolitiFact.com/a", True),
        ("https://www.reuters.com/fact-check/a", True),
        ("https://www.reuters.com/world/a", False),
        ("https://notsnopes.com/", False),
        ("https://snopes.com.mirror.example/", False),
        ("https://blog.tea.example/a", True),
    ],
)
def test_exclusions(url, excluded):
    assert (url in sites_of("fact-checkers", "https://www.tea.example/")) == excluded


@pytest.mark.parametrize(
    "entry",
    [
        ".example",
        "*.example",
        "*.tea.example",
        "tea.example/*",
        "Tea.example/Café/*",
        "tea.example/caf%C3%A9",
    ],
)
def test_an_exclusion_may_be_spelled_in_several_ways(entry):
    urls = ["https://tea.example/caf%C3%A9/menu", "https://tea.example/café", "https://tea.test/café"]
    assert [url in sites_of(entry) for url in urls] == [True, True, False]


@pytest.mark.parametrize(
    "entry",
    ["tea", "a.example;b.example", '"a.example"', "site:a.example", "*a.example", "a.example/*/b", "."],
)
def test_an_exclusion_that_could_match_nothing_is_refused(entry):
    with pytest.raises(InputError, match="Cannot exclude"):
        Plan().changed(exclude=entry)


def test_an_address_with_no_scheme_is_explained(monkeypatch):
    monkeypatch.setenv("CLAIMEVAL_SEARXNG_URL", "search.example:8888")
    with pytest.raises(InputError, match=r"searxng_url.*starts with http://"):
        service_settings("searxng")


def test_translation_is_batched_and_sends_nothing_empty_or_twice(web, monkeypatch):
    monkeypatch.setenv("CLAIMEVAL_TRANSLATE_KEY", "k")
    web.dictionary = {f"نص {number}": f"text {number}" for number in range(25)}
    translator = Translator(Session(WebSettings.load()))
    texts = ["", *web.dictionary, "نص 0"]
    assert translator.translate(texts, "ar", "en") == ["", *web.dictionary.values(), "text 0"]
    requests = [fields for fields in sent(web, "libretranslate") if fields]
    assert [(len(fields["q"]), fields["api_key"]) for fields in requests] == [(10, "k"), (10, "k"), (5, "k")]
    with pytest.raises(WebError, match=r"^libretranslate: .*not supported"):
        translator.translate(["a"], "en", "xx")


def test_translation_keeps_to_the_servers_limit_and_languages(web):
    server = web.services["libretranslate"]
    server.add("/frontend/settings", Reply({"charLimit": 20}))
    server.add("/languages", Reply('[{"code": "nb"}, {"code": "zh-Hans"}]'))
    server.add("/translate", lambda request: Reply({"translatedText": request.fields["q"]}))
    translator, text = Translator(Session(WebSettings.load())), "Broen er ny. Den er lang og ganske smal."
    assert [translator.knows(code) for code in ("no", "zh", "sw")] == [True, True, False]
    assert translator.translate([text], "no", "en") == [text]
    fields = server.requests[-1].fields
    assert (fields["source"], fields["q"]) == ("nb", ["Broen er ny.", "Den er lang og", "ganske smal."])


def test_a_result_just_past_a_limit_is_left_out_or_cut(web):
    longest = "https://tea.example/".ljust(3000, "a")
    web.list("tea", longest + "a")
    web.list("tea", longest, snippet="s" * 1001)
    assert [(result.url, result.snippet, result.rank) for result in find("serper")] == [
        (longest, "s" * 1000, 2)
    ]


def test_a_reply_just_past_the_limit_is_a_failure(web):
    web.trouble["tea"] = Reply('{"organic": []}'.ljust(client.REPLY_BYTES))
    assert find("serper") == []
    web.trouble["tea"] = Reply('{"organic": []}'.ljust(client.REPLY_BYTES + 1))
    with pytest.raises(WebError, match="larger than"):
        find("serper")


def test_a_service_that_never_answers_is_given_up(web, monkeypatch):
    monkeypatch.setattr(client, "REPLY_SECONDS", 0.02)
    monkeypatch.setattr(client, "FAILURES_IN_A_ROW", 1)
    web.stall("tea")
    serper = provider("serper")
    for _ in range(5):
        with pytest.raises(WebError, match="in time"):
            search(serper, Query("tea", "en", 10))
    assert len(sent(web, "serper")) <= client.TRIES


def test_a_service_with_no_address_of_its_own_asks_for_one(monkeypatch):
    monkeypatch.setattr(Serper, "url", "")
    monkeypatch.setenv("CLAIMEVAL_SERPER_KEY", "key")
    monkeypatch.delenv("CLAIMEVAL_SERPER_URL", raising=False)
    with pytest.raises(InputError, match="set CLAIMEVAL_SERPER_URL"):
        choose_providers(["serper"], WebSettings.load())
