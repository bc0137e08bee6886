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
        "https://a-example.translate.goog/x?p=1&_x_tr_sl=de",
    ],
)
def test_a_wrapped_link_is_its_original(url):
    assert locate(url) == ("https://a.example/x?p=1", "a.example", True)


@pytest.mark.parametrize("host", ["google.abc.xyz", "web.archive.org.bad.example"])
def test_a_lookalike_of_a_wrapper_is_credited_itself(host):
    for path in ("/url?q=https://a.example/", "/web/2020/https://a.example/"):
        assert host.endswith(locate(f"https://{host}{path}").domain)


def test_a_short_link_is_unresolved():
    assert locate("https://archive.ph/AbCdE") == ("https://archive.ph/AbCdE", "archive.ph", False)


def test_platforms():
    assert [platform(name) for name in ("a.blogspot.com", "a.example")] == ["blogspot.com", None]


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
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PARTS), min_size=1, max_size=8).map("".join))
def test_a_page_is_its_own_location(url):
    """Exports hold pages, and import locates them again."""
    location = locate(url)
    assert locate(location.page) == location
