import datetime
import logging
import traceback

import pytest

from claimeval.errors import InputError
from claimeval.gathering import service
from claimeval.gathering.outcomes import Status, WebError
from claimeval.gathering.pacing import Halt
from claimeval.gathering.search import PROVIDERS, choose_providers
from claimeval.gathering.search.provider import Query, search
from claimeval.gathering.settings import WebSettings
from claimeval.gathering.sites import Sites
from claimeval.gathering.translate import Translator
from tests.loopback import Reply

ENGINES = ["searxng", "serper", "serpapi-google", "serpapi-bing"]


def provider(name, **settings):
    return PROVIDERS[name](name, WebSettings.load(**settings), Halt())


def find(name, text="tea", count=10, before=None, exclude=(), language="en", **settings):
    return search(provider(name, **settings), Query(text, language, count, before, Sites(exclude)))


def fill(web, count):
    for number in range(1, count + 1):
        web.list("tea", f"https://site-{number}.example/", snippet=f"Snippet {number}")


def sent(web, name):
    return [request.fields for request in web.services[name.partition("-")[0]].requests]


@pytest.mark.parametrize("name", ENGINES)
def test_results_keep_engine_and_rank_across_pages(web, name):
    fill(web, 25)
    results = find(name, count=23)
    numbers = range(25, 2, -1) if name == "serpapi-bing" else range(1, 24)
    assert [result.snippet for result in results] == [f"Snippet {number}" for number in numbers]
    assert [(result.engine, result.rank) for result in results] == [(name, rank) for rank in range(1, 24)]
    assert len(sent(web, name)) == 3


@pytest.mark.parametrize("name", [*ENGINES, "wikipedia"])
def test_no_results_is_no_error(web, name):
    assert find(name) == []
    assert len(sent(web, name)) == 1


def test_a_short_reply_buys_no_second_one_but_an_exclusion_does(web):
    fill(web, 8)
    assert len(find("serper")) == 8 and len(sent(web, "serper")) == 1
    web.results.clear()
    fill(web, 12)
    assert [result.rank for result in find("serper", exclude=["site-2.example"])] == [1, *range(3, 12)]


def test_paging_stops_when_results_repeat_and_keeps_them_when_it_fails(web):
    first = Reply({"results": [{"url": "https://a.example/"}, {"title": "no URL"}, None]})
    for second in first, Reply("", 403):
        web.services["searxng"].add("/search", [first, second])
        assert [result.url for result in find("searxng")] == ["https://a.example/"]
    assert len(sent(web, "searxng")) == 4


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
        with pytest.raises(WebError, match=r"^serper: Not enough credits$") as raised:
            search(serper, Query("tea", "en", 10, None, Sites([])))
        assert raised.value.status == Status.OUT_OF_CREDIT
    assert len(sent(web, "serper")) == service.FAILURES_IN_A_ROW


@pytest.mark.parametrize("reply", [None, Reply([], None)], ids=["quoted back", "connection lost"])
def test_a_key_reaches_no_error_or_log(web, caplog, reply):
    key = "-".join(["wrong", "key"])
    web.trouble["tea"] = reply
    with caplog.at_level(logging.DEBUG), pytest.raises(WebError) as raised:
        find("serpapi-google", serpapi_key=key)
    assert sent(web, "serpapi")[0]["api_key"] == key
    assert "urllib3" in caplog.text
    assert key not in caplog.text + "".join(traceback.format_exception(raised.value))


def test_a_pasted_key_is_trimmed_and_a_broken_one_is_not_shown(web):
    assert WebSettings.load(serper_key=" abc\n").serper_key.get_secret_value() == "abc"
    with pytest.raises(InputError, match="serper_key") as raised:
        WebSettings.load(serper_key="abc\ndef")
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
    assert (opaque.url, opaque.link) == ("https://tea.example/", "https://www.google.com/goto?url=CAESopaque")
    assert (plain.url, plain.link) == ("https://leaf.example/a", None)


def test_wikipedia_gives_plain_text_and_no_date(web):
    web.wiki["Green tea?"] = "Green tea is a drink.\n\n== History ==\nIt comes from China."
    (result,) = find("wikipedia", 'intitle:"green" -tea ' + "leaves " * 60)
    assert result.url == web.services["wikipedia"].url + "/wiki/Green_tea%3F"
    assert result.snippet.endswith("China. & more") and "<" not in result.snippet
    assert result.date is None
    assert result.read().paragraphs == ["Green tea is a drink.", "It comes from China."]
    assert sent(web, "wikipedia")[0]["srsearch"].startswith("intitle green tea leaves")
    assert sent(web, "wikipedia")[0]["srqdprofile"] == "perfield_builder_relaxed"


def test_wikipedia_is_searched_in_the_claims_language(web):
    wiki = web.services["wikipedia"]
    wiki.add("/ar/w/api.php", Reply({"query": {"search": []}}))
    assert find("wikipedia", language="ar", wikipedia_url=wiki.url + "/{language}") == []


def test_the_default_is_what_is_set_up_and_a_missing_setting_is_named():
    assert choose_providers([], WebSettings.load()) == ["wikipedia"]
    assert choose_providers([], WebSettings.load(serper_key="k")) == ["serper"]
    assert choose_providers([], WebSettings.load(serper_key="k", documents="papers")) == ["documents"]
    both = WebSettings.load(search="Serper, serpapi", serper_key="k", serpapi_key="k")
    assert choose_providers([], both) == ["serper", "serpapi-google"]
    with pytest.raises(InputError, match="CLAIMEVAL_SEARXNG_URL"):
        choose_providers(["searxng"], WebSettings.load())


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
    assert (url in Sites(["fact-checkers", "https://www.tea.example/"])) == excluded


def test_translation_is_batched_and_sends_nothing_empty_or_twice(web):
    web.dictionary = {f"نص {number}": f"text {number}" for number in range(25)}
    translator = Translator(WebSettings.load(translate_key="k"), Halt())
    texts = ["", *web.dictionary, "نص 0"]
    assert translator.translate(texts, "ar", "en") == ["", *web.dictionary.values(), "text 0"]
    requests = sent(web, "libretranslate")
    assert [(len(fields["q"]), fields["api_key"]) for fields in requests] == [(10, "k"), (10, "k"), (5, "k")]
    with pytest.raises(WebError, match="not supported"):
        translator.translate(["a"], "en", "xx")


def test_a_result_just_past_a_limit_is_left_out_or_cut(web):
    longest = "https://tea.example/".ljust(3000, "a")
    web.list("tea", longest + "a")
    web.list("tea", longest, snippet="s" * 1001)
    assert [(result.url, result.snippet, result.rank) for result in find("serper")] == [
        (longest, "s" * 1000, 2)
    ]


def test_a_reply_just_past_the_limit_is_a_failure(web):
    web.trouble["tea"] = Reply("{}".ljust(service.REPLY_BYTES))
    assert find("serper") == []
    web.trouble["tea"] = Reply("{}".ljust(service.REPLY_BYTES + 1))
    with pytest.raises(WebError, match="larger than"):
        find("serper")


def test_a_service_that_never_answers_is_given_up(web, monkeypatch):
    monkeypatch.setattr(service, "REPLY_SECONDS", 0.02)
    monkeypatch.setattr(service, "FAILURES_IN_A_ROW", 1)
    web.services["serper"].delay = 1
    serper = provider("serper")
    for _ in range(5):
        with pytest.raises(WebError, match="in time"):
            search(serper, Query("tea", "en", 10, None, Sites([])))
    assert len(sent(web, "serper")) <= service.TRIES
