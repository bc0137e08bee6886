"""Which page a URL names, and which source gets the credit."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimeval.sources import locate, platform


@pytest.mark.parametrize(
    ("url", "page", "domain"),
    [
        ("HTTP://News.A.example:80/Path?utm_source=x&p=1#top", "http://news.a.example/Path?p=1", "a.example"),
        ("a.example", "https://a.example/", "a.example"),
        ("https://www.shop.co.uk/x", "https://www.shop.co.uk/x", "shop.co.uk"),
        ("https://www.gov.uk/x", "https://www.gov.uk/x", "www.gov.uk"),
        ("https://a.blogspot.com/", "https://a.blogspot.com/", "a.blogspot.com"),
        ("https://a.wordpress.com/", "https://a.wordpress.com/", "a.wordpress.com"),
        ("https://münchen.example/", "https://xn--mnchen-3ya.example/", "xn--mnchen-3ya.example"),
        ("https://good.example:secret@bad.example/", "https://bad.example/", "bad.example"),
        ("http://192.0.2.1:8080/x", "http://192.0.2.1:8080/x", "192.0.2.1"),
        ("Reuters", "Reuters", "Reuters"),
        ("handbook.pdf", "handbook.pdf", "handbook.pdf"),
        ("notes.md", "notes.md", "notes.md"),
    ],
)
def test_pages_and_domains(url, page, domain):
    assert locate(url) == (page, domain, True)


@pytest.mark.parametrize(
    "url",
    [
        "https://web.archive.org/web/20200101000000/https://a.example/x?p=1",
        "https://web.archive.org/web/2020id_/https%3A%2F%2Fa.example%2Fx%3Fp%3D1",
        "https://web.archive.org/web/2021/https://archive.ph/2020.01.01/https://a.example/x?p=1",
        "https://web.archihttps://a.example/x?p=1",
        "https://www.google.co.uk/url?q=https%3A%2F%2Fa.example%2Fx%3Fp%3D1&sa=U",
        "https://www.bing.com/ck/a?u=a1aHR0cHM6Ly9hLmV4YW1wbGUveD9wPTE&ntb=1",
        "https://duckduckgo.com/l/?uddg=https%3A%2F%2Fa.example%2Fx%3Fp%3D1",
        "https://r.search.yahoo.com/_ylt=A/RV=2/RU=https%3a%2f%2fa.example%2fx%3fp%3d1/RK=2/RS=x",
        "https://a-example.translate.goog/x?p=1&_x_tr_sl=de",
        "[The report](https://a.example/x?p=1)",
        "<https://a.example/x?p=1>",
    ],
)
def test_a_wrapped_link_is_its_original(url):
    assert locate(url) == ("https://a.example/x?p=1", "a.example", True)


@pytest.mark.parametrize("host", ["google.abc.xyz", "web.archive.org.bad.example"])
def test_a_lookalike_of_a_wrapper_is_credited_itself(host):
    for path in ("/url?q=https://a.example/", "/web/2020/https://a.example/"):
        assert host.endswith(locate(f"https://{host}{path}").domain)


@pytest.mark.parametrize(
    ("url", "source", "host"),
    [
        ("https://mobile.twitter.com/WHO/status/1?s=20", "x.com/who", "x.com"),
        ("https://web.archive.org/web/2020/https://x.com/who", "x.com/who", "x.com"),
        ("https://blog.twitter.com/who", "x.com", None),
        ("https://en-gb.facebook.com/permalink.php?story_fbid=1&id=12", "facebook.com/12", "facebook.com"),
        ("https://www.youtube.com/@NASA/videos", "youtube.com/@nasa", "youtube.com"),
        ("https://t.me/s/news/1", "t.me/news", "t.me"),
        ("https://medium.com/@bo/owls-1", "medium.com/@bo", "medium.com"),
        ("https://a.blogspot.co.uk/x", "a.blogspot.com", "blogspot.com"),
        ("https://a.weebly.com/x", "a.weebly.com", "weebly.com"),
        ("https://a.example/@bo", "a.example", None),
        ("AP/Reuters", "AP/Reuters", None),
    ],
)
def test_a_source_is_who_speaks(url, source, host):
    assert locate(url)[1:] == (source, True)
    assert (locate(source).domain, platform(source)) == (source, host)


@pytest.mark.parametrize(
    ("url", "source"),
    [
        ("https://archive.ph/AbCdE", "archive.ph/AbCdE"),
        ("https://www.google.com/goto?url=abc", "google.com/goto?url=abc"),
        ("https://news.google.com/rss/articles/CBMi", "news.google.com/rss/articles/CBMi"),
        ("https://youtu.be/aB1?t=3", "youtube.com/watch?v=aB1"),
        ("https://twitter.com/i/status/1", "x.com/i/status/1"),
        ("https://www.instagram.com/p/Ab/", "instagram.com/p/Ab/"),
    ],
)
def test_a_link_that_hides_who_speaks_shares_no_record(url, source):
    assert locate(url)[1:] == (source, False)


PARTS = [
    *"/?#&@:. [%",
    "https://",
    "a.example",
    "www.",
    "80",
    "É",
    "utm_x=1",
    "!",
    "web.archive.org/web/1/",
    "x.md",
    *("[a](https://", ")", "<https://", ">"),
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PARTS), min_size=1, max_size=8).map("".join))
def test_a_page_is_its_own_location(url):
    """Exports hold pages, and import locates them again."""
    location = locate(url)
    assert locate(location.page) == location


HOSTS = [
    *("a.example", "www.a.blogspot.de", "1.2.3.4", "localhost", "m.twitter.com", "docs.google.com", "bit.ly"),
    *("web.archive.org", "a-b.cdn.ampproject.org", "a-example.translate.goog", "r.search.yahoo.com", "a..b."),
    *("www.bing.com", "duckduckgo.com", "baidu.com", "yandex.ru", "web.archi", "a.medium.com", "x.com"),
]
PATHS = [
    "",
    "a",
    "web/1/https://b.example/",
    "c/s/b.example/",
    "ck/a",
    "l/",
    "link",
    "clck/a",
    "/RU=b.example/",
]


@pytest.mark.parametrize("host", HOSTS)
def test_the_quick_way_agrees_with_the_long_one(host):
    for path in PATHS:
        assert locate(f"https://{host}/{path}") == locate(f"HTTPS://{host}/{path}")
