import gzip
import hashlib
import itertools
import socket
import ssl
import threading
import time
import tracemalloc
from concurrent.futures import CancelledError, ThreadPoolExecutor

import pytest
import trustme

from claimeval.gathering.fetch import Fetcher
from claimeval.gathering.outcomes import ExcludedError, Status, WebError
from claimeval.gathering.session import RateLimit, Session
from claimeval.gathering.settings import WebSettings
from claimeval.gathering.sites import sites_of
from claimeval.reading.documents.document import Block, UnreadableError
from tests.loopback import Reply, Server, article

TEXT = "The bridge was opened in the spring, and it has been in use ever since that day."
PAGE = article(TEXT)
BLOCKS = (Block(TEXT),)


def fetcher(**settings):
    return Fetcher(Session(WebSettings.load(**settings)))


def moved(location, body=""):
    return Reply(body, 302, {"Location": location})


def drip(start=b""):
    yield start
    while True:
        time.sleep(0.02)
        yield b"x"


def test_a_page_comes_with_its_hash_and_we_say_who_we_are(web):
    site = web.site(1)
    page = fetcher(contact="desk@news.example").read(site.add("/a", PAGE))
    assert (page.document.title, page.document.blocks) == ("An article", BLOCKS)
    assert page.hash == hashlib.sha256(PAGE.encode()).hexdigest()
    assert site.paths == ["/robots.txt", "/a"]
    product, contact, library = site.requests[1].headers["User-Agent"].split()
    assert product.startswith("ClaimEval/") and library.startswith("python-requests/")
    assert contact == "(desk@news.example)"


def test_loopback_is_refused_by_default(web, monkeypatch):
    monkeypatch.delenv("CLAIMEVAL_FETCH_FROM")
    site = web.site(1)
    with pytest.raises(WebError, match="private"):
        fetcher().read(site.add("/a", PAGE))
    assert site.requests == []
    assert fetcher(fetch_from="any").read(site.url + "/a").document.blocks == BLOCKS


@pytest.mark.parametrize(
    "address", ["10.1.2.3", "169.254.7.7", "100.64.0.9", "fe80::7", "::ffff:192.168.7.7"]
)
@pytest.mark.parametrize("path", ["/a", "/robots.txt"])
def test_a_redirect_to_a_private_address_is_refused(web, monkeypatch, address, path):
    site = web.site(1)
    site.add(path, moved("http://inner.example/"))
    attempts = []
    resolve, connect = socket.getaddrinfo, socket.socket.connect

    def stub_resolver(host, port, *args, **kwargs):
        if host == site.server_address[0]:
            return resolve(host, port, *args, **kwargs)
        return [
            (socket.AF_INET6 if ":" in address else socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, 80))
        ]

    def only_to_the_site(self, target):
        if target != site.server_address:
            attempts.append(target)
            raise ConnectionRefusedError
        connect(self, target)

    with monkeypatch.context() as patch, pytest.raises(WebError, match="private"):
        patch.setattr(socket, "getaddrinfo", stub_resolver)
        patch.setattr(socket.socket, "connect", only_to_the_site)
        fetcher().read(site.url + "/a")
    assert attempts == []


@pytest.fixture
def secure_site(web, monkeypatch, tmp_path):
    """Makes an HTTPS server with a certificate for a name."""

    def make(name, trusted=True):
        authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(name).configure_cert(tls)
        (authority if trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "authorities.pem")
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "authorities.pem"))
        return web.enter_context(Server(tls=tls))

    return make


@pytest.mark.parametrize(
    ("name", "trusted"), [("news.example", True), ("other.example", True), ("news.example", False)]
)
def test_https_needs_a_trusted_certificate_for_the_name(secure_site, monkeypatch, name, trusted):
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *rest, **named: resolve("127.0.0.1", *rest, **named))
    site = secure_site(name, trusted)
    url = site.add("/a", PAGE).replace("127.0.0.1", "news.example")
    if trusted and name == "news.example":
        assert fetcher().read(url).document.blocks == BLOCKS
        assert site.requests[1].headers["Host"] == url.split("/")[2]
    else:
        with pytest.raises(WebError, match="no secure connection"):
            fetcher().read(url)


@pytest.fixture
def proxy(web, monkeypatch):
    """An office's proxy, where only the names of the inner network can be looked up."""
    proxy, resolve = web.site(2), socket.getaddrinfo

    def stub_resolver(host, port, *args, **kwargs):
        if host == "inner.example":
            return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("10.1.2.3", 80))]
        if not host.startswith("127."):
            raise socket.gaierror
        return resolve(host, port, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", stub_resolver)
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("https_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "127.0.1.3")
    proxy.add("/a", PAGE)
    return proxy


def test_a_proxy_is_used_except_where_no_proxy_says(web, proxy):
    assert fetcher(fetch_from="public").read("http://news.example/a").document.blocks == BLOCKS
    assert [request.headers["Host"] for request in proxy.requests] == ["news.example"] * 2
    assert fetcher().read(web.site(3).add("/b", PAGE)).document.blocks == BLOCKS
    assert len(proxy.requests) == 2


def test_https_goes_through_a_proxys_tunnel_and_still_needs_the_right_certificate(proxy, secure_site):
    site = secure_site("news.example")
    site.add("/a", PAGE)
    proxy.routes |= {"news.example:443": site, "other.example:443": site}
    assert fetcher(fetch_from="public").read("https://news.example/a").document.blocks == BLOCKS
    assert (proxy.paths, site.paths) == (["news.example:443"] * 2, ["/robots.txt", "/a"])
    with pytest.raises(WebError, match="no secure connection"):
        fetcher(fetch_from="public").read("https://other.example/a")


def test_a_proxy_that_refuses_a_tunnel_is_named(proxy):
    with pytest.raises(WebError, match="proxy"):
        fetcher().read("https://news.example/a")


@pytest.mark.parametrize("host", ["inner.example", "127.0.1.9", "wiki", "payroll.corp", "%31%32%37.0.1.9"])
def test_the_address_guard_holds_behind_a_proxy(proxy, host):
    proxy.add("/moved", moved(f"http://{host}/a"))
    for url in f"http://{host}/a", f"https://{host}/a", "http://news.example/moved":
        with pytest.raises(WebError, match="private"):
            fetcher(fetch_from="public").read(url)
    assert {request.headers["Host"] for request in proxy.requests} == {"news.example"}


@pytest.mark.parametrize(
    ("robots", "allowed"),
    [
        (Reply("User-agent: *\nDisallow: /a"), False),
        (Reply("\ufeffUser-agent: claimeval\nDisallow: /"), False),
        (Reply("User-agent: *\nDisallow: /\nUser-agent: ClaimEval\nAllow: /"), True),
        (Reply("User-agent: *\nDisallow: /\nAllow: /a"), True),
        (Reply("#" * 500 * 1024 + "\nUser-agent: *\nDisallow: /\n" + "#" * 900_000), False),
        (Reply("User-agent: *\nDisallow: /", 404), True),
        (Reply("", 403), True),
        (Reply("", 429), False),
        (Reply("", 500), False),
        (Reply([], None), False),
    ],
)
def test_robots(web, robots, allowed):
    site = web.site(1)
    site.add("/robots.txt", robots)
    url = site.add("/a", PAGE)
    if allowed:
        assert fetcher().read(url).document.blocks == BLOCKS
    else:
        with pytest.raises(WebError):
            fetcher().read(url)
        assert "/a" not in site.paths


def test_robots_is_followed_through_five_redirects_and_holds_on_every_hop(web):
    first, second = web.site(1), web.site(2)
    for here, there in itertools.pairwise(["/robots.txt", "/1", "/2", "/3", "/4", "/5"]):
        second.add(here, moved(there))
    second.add("/5", "User-agent: *\nDisallow: /")
    with pytest.raises(WebError, match=r"robots\.txt forbids"):
        fetcher().read(first.add("/a", moved(second.add("/b", PAGE))))


def test_crawl_delay_spaces_requests(web):
    site = web.site(1)
    site.add("/robots.txt", "User-agent: *\nCrawl-delay: 0.2")
    started = time.monotonic()
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(fetcher().read, [site.add(f"/{number}", PAGE) for number in range(3)]))
    assert site.requests[-1].time - started >= 0.6


def test_a_host_has_a_limit_and_nothing_is_asked_for_twice(web):
    site = web.site(1)
    site.delay, pair = 0.1, threading.Barrier(2)

    def once_two_are_open(_):
        pair.wait()
        return Reply(PAGE)

    urls = [site.add(f"/{number}", once_two_are_open) for number in range(6)]
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(fetcher(fetch_per_host=2).read, urls * 2))
    assert site.most_at_once == 2
    assert len(site.paths) == len(set(site.paths)) == 7


def test_retry_after_is_waited_for(web):
    site = web.site(1)
    assert fetcher().read(site.add("/a", [Reply("", 503, {"Retry-After": 1}), Reply(PAGE)])).document.blocks
    assert site.requests[2].time - site.requests[1].time >= 1


@pytest.mark.parametrize("pause", ["3600", "Thu, 01 Jan 2099 00:00:00 GMT"], ids=["seconds", "date"])
def test_a_long_pause_leaves_the_whole_host_alone(web, pause):
    site, reader = web.site(1), fetcher()
    for url in site.add("/a", Reply("", 429, {"Retry-After": pause})), site.add("/b", PAGE):
        with pytest.raises(WebError, match="pause") as raised:
            reader.read(url)
        assert raised.value.status == Status.THROTTLED
    assert site.paths == ["/robots.txt", "/a"]


def test_a_page_is_credited_to_where_it_ends_up(web):
    target = web.site(2).add("/caf%C3%A9", PAGE)
    url = web.site(1).add("/a", moved(target.replace("%C3%A9", "é".encode().decode("latin-1"))))
    assert fetcher().read(url).url == web.site(2).url + "/café"
    with pytest.raises(ExcludedError):
        fetcher().read(url, sites_of("127.0.1.2"))


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply("Gone", 404), "HTTP 404"),
        (Reply("Are you a robot?", 403), "HTTP 403"),
        (moved("/a"), "more than 5 redirects"),
        (moved("file:///no/such/file"), "not a plain http"),
        (moved("http://[broken"), "not valid"),
        (Reply(b"\x89PNG", headers={"Content-Type": "image/png"}), "image/png"),
        (Reply(b"%PDF-1.7 broken"), "cannot be parsed"),
        (Reply(""), "no text"),
        (Reply("<html><body><script>render()</script></body></html>"), "JavaScript"),
        (Reply(PAGE, headers={"Content-Length": 9999}), "cut short"),
        (Reply(PAGE, headers={"Content-Encoding": "gzip"}), "broken"),
        (Reply(itertools.repeat(b"x" * 65536)), "larger than 100,000 bytes"),
        (Reply(drip()), "in time"),
        (Reply(drip(b"HTTP/1.0 200 OK\r\nSlow: "), None), "in time"),
    ],
)
def test_an_unread_page_says_why(web, reply, reason):
    with pytest.raises((WebError, UnreadableError), match=reason):
        fetcher(fetch_bytes=100_000, fetch_seconds=0.5 if "time" in reason else 20).read(
            web.site(1).add("/a", reply)
        )


def test_an_address_that_parsers_read_differently_is_not_fetched(web):
    site = web.site(1)
    with pytest.raises(WebError, match="not a plain http"):
        fetcher().read(f"{site.url}\\@{web.site(2).url.removeprefix('http://')}/a")
    assert site.requests == web.site(2).requests == []


def test_the_time_limit_covers_all_hops(web):
    site = web.site(1)
    site.delay = 0.2
    with pytest.raises(WebError, match="in time"):
        fetcher(fetch_seconds=0.5).read(site.add("/a", moved("/a")))


def test_the_size_limit_counts_decompressed_bytes_even_of_a_redirect(web):
    bomb, site = gzip.compress(b" " * 60_000_000, 1), web.site(1)
    site.add("/b", Reply(bomb, headers={"Content-Encoding": "gzip"}))
    url = site.add("/a", Reply(bomb, 302, {"Content-Encoding": "gzip", "Location": "/b"}))
    tracemalloc.start()
    try:
        with pytest.raises(WebError, match="larger"):
            fetcher(fetch_bytes=1_000_000).read(url)
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("reply", [Reply(drip()), Reply("", 429, {"Retry-After": 60})])
def test_cancelling_ends_a_request_or_a_wait(web, reply):
    session = Session(WebSettings.load(fetch_seconds=3600))
    threading.Timer(0.3, session.cancel).start()
    with pytest.raises(CancelledError):
        Fetcher(session).read(web.site(1).add("/a", reply))


def test_a_rate_allows_a_burst_and_then_waits():
    rate = RateLimit(Session(WebSettings.load(longest_wait=1)), 1, 10, 3600)
    for _ in range(10):
        with rate.turn():
            pass
    with pytest.raises(WebError, match=r"pause of 3\d\d\d s"), rate.turn():
        pass
