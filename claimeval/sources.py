"""Finds the page that a URL names, and the source that is credited for it, without using the network."""

import ipaddress
import re
from base64 import urlsafe_b64decode
from contextlib import suppress
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import parse_qs, unquote

if TYPE_CHECKING:
    from tldextract import TLDExtract

# Hosts that give each user a subdomain, but are missing from the Public Suffix List.
PLATFORMS = (
    *("beehiiv.com", "blog.fc2.com", "blogfa.com", "canalblog.com", "dreamwidth.org", "edublogs.org"),
    *("fandom.com", "ghost.io", "godaddysites.com", "home.blog", "jimdofree.com", "livejournal.com"),
    *("medium.com", "mystrikingly.com", "over-blog.com", "squarespace.com", "substack.com", "tistory.com"),
    *("tripod.com", "tumblr.com", "typepad.com", "weebly.com", "wikidot.com", "wordpress.com"),
)
RESERVED_SUFFIXES = ("example", "internal", "invalid", "local", "localhost", "test")
SAME_HOST = {
    **dict.fromkeys(["twitter.com", "fxtwitter.com", "vxtwitter.com", "nitter.net"], "x.com"),
    "fb.com": "facebook.com",
    "instagr.am": "instagram.com",
    "telegram.me": "t.me",
    "threads.net": "threads.com",
}


def _first_folder(but: str) -> str:
    """Return a pattern for a path's first folder, unless that matches `but`."""
    return rf"(?!(?:{but})(?:[/?]|$))([\w.@+-]+)"


_HANDLE = r"(@[\w.@-]+)"
# For each host on which anyone may publish: where the account's name stands in the path.
ACCOUNTS = {
    "x.com": "(?:#!/)?@?" + _first_folder("i|search|hashtag|home|explore|intent|share"),
    "facebook.com": r"(?:profile|permalink|story)\.php\?(?:.*&)?id=(\d+)|(?:people|pages)/[^/]+/(\d+)"
    + "|(?:pg/)?"
    + _first_folder(
        r"\w+\.php|watch|photos?|reels?|share|groups|events|hashtag|notes|stories|people|pages|pg?|ads"
        r"|media|login|search|plugins|videos?"
    ),
    "instagram.com": "(?:stories/)?" + _first_folder("p|reels?|tv|explore|stories|share|highlights"),
    "youtube.com": rf"{_HANDLE}|((?:channel|c|user)/[\w.-]+)",
    "t.me": "(?:s/)?" + _first_folder("c|s|joinchat"),
    "bsky.app": r"(profile/[\w.:-]+)",
    "linkedin.com": r"((?:in|company|school)/[\w.-]+)",
    "reddit.com": r"(u(?:ser)?/[\w-]+)",
    "medium.com": _first_folder("p|m|tag|search"),
    "tumblr.com": _first_folder("tagged|search|blog"),
    "vk.com": r"(?:wall|video|photo)(-?\d+)_|" + _first_folder(r"feed|search|video|\w+\.php"),
    "weibo.com": r"(?:u/)?(\d+)",
    "quora.com": r"(profile/[\w-]+)",
    "sites.google.com": r"((?:site|view)/[\w.-]+)",
    "plus.google.com": r"(\+\w+|\d+)",
    **dict.fromkeys(["rumble.com", "bitchute.com", "gettr.com"], r"((?:c|user|channel)/[\w.-]+)"),
    **dict.fromkeys(
        ["github.com", "gitlab.com", "gab.com", "patreon.com", "soundcloud.com", "twitch.tv"],
        _first_folder("search|topics|orgs|posts|videos"),
    ),
    **dict.fromkeys(
        ["tiktok.com", "threads.com", "truthsocial.com", "odysee.com", "substack.com", "mastodon.social"],
        _HANDLE,
    ),
}
# Archives, shorteners and stores of uploads. Their links do not tell who speaks.
OPAQUE_HOSTS = {
    *(f"archive.{end}" for end in ("fo", "is", "li", "md", "org", "ph", "today", "vn")),
    *("archive-it.org", "ghostarchive.org", "megalodon.jp", "perma.cc", "webcitation.org"),
    *("apple.news", "bit.ly", "buff.ly", "convey.pro", "cutt.ly", "dlvr.it", "fb.me", "fb.watch", "flip.it"),
    *("goo.gl", "ift.tt", "is.gd", "lnkd.in", "ow.ly", "rb.gy", "rebrand.ly", "redd.it", "share.google"),
    *("shorturl.at", "t.co", "t.ly", "tiny.cc", "tinyurl.com", "trib.al", "wp.me", "youtu.be"),
    *("dailymotion.com", "docs.google.com", "drive.google.com", "dropbox.com", "imgur.com"),
    *("pastebin.com", "pinterest.com", "scribd.com", "slideshare.net", "telegra.ph", "vimeo.com"),
}
MAX_WRAPPINGS = 10

_URL = re.compile(
    r"(?:(?P<scheme>[a-z][a-z0-9+.-]*(?=://)|https?|ftp):/{1,2}|//)?"
    r"(?:(?P<user>[^/?#\s]*)@)?(?P<host>\[[0-9a-f:.]+\]|[^/?#:@\s\\\[\]<>\"',;()]+)(?::(?P<port>\d{0,5}))?"
    r"(?P<path>/[^?#]*)?(?:\?(?P<query>[^#]*))?(?:\#(?P<fragment>.*))?",
    re.IGNORECASE | re.DOTALL,
)
_SIMPLE = re.compile(r"https?://([a-z0-9.-]+)/[^?#\s]*")
# Parts of the hosts that _WRAPPER and _REDIRECT know.
_SPECIAL = re.compile(r"goog|web\.a|ampproject|bing\.|duckduckgo|outlook|yahoo|baidu|yandex")
# These endings are top-level domains too.
_FILE_NAME = re.compile(r"[^/]*\.(?:md|mov|py|zip)", re.IGNORECASE)
_TRACKER = re.compile(r"(?:utm_\w+|fbclid|gclid|igshid|mc_[ce]id|msclkid|_ga|_x_tr_\w+)=", re.IGNORECASE)
_DEFAULT_PORTS = {("http", "80"), ("https", "443"), ("ftp", "21")}
_GOOGLE = r"google\.(?:com|(?:com?\.)?[a-z]{2})"
_WRAPPER = re.compile(
    r"(?:https?:/+)?(?:www\.)?(?:"
    r"(?:(?:web\.|wayback\.)?archive\.org|web-archive-org\.translate\.goog)/web/(?:[\d*]+(?:[a-z]{2}_)?/)?"
    r"|wayback\.archive-it\.org/\w+/[\d*]+(?:[a-z]{2}_)?/"
    r"|archive\.(?:fo|is|li|md|ph|today|vn)/(?:[\d.-]{4,}/|newest/|oldest/|o/\w+/|(?=https?:))"
    r"|webcache\.googleusercontent\.com/search\?q=cache:(?:[\w-]{12}:(?!/))?"
    r"|[\w-]+\.cdn\.ampproject\.org/[cv]/(?:s/)?"
    rf"|{_GOOGLE}/amp/(?:s/)?"
    r"|web\.a[a-z.]*(?=https?:/)"  # a wrapper that someone half deleted
    r")(?P<original>.+)"
    rf"|(?:https?:/+|//)?(?:www\.)?(?:{_GOOGLE}/url|lm?\.facebook\.com/l\.php|l\.instagram\.com/"
    r"|duckduckgo\.com/l/?|bing\.com/(?:ck/a|news/apiclick\.aspx)|youtube\.com/redirect"
    r"|\w+\.safelinks\.protection\.outlook\.com/)\?(?P<query>.+)"
    r"|(?:https?:/+)?r\.search\.yahoo\.com/.*?/RU=(?P<encoded>[^/]+).*"
    r"|(?:https?:/+)?(?P<translated>[\w-]+)\.translate\.goog(?P<rest>/.*)"
    r"|(?:\[[^]]*\]\(|[<(\"])(?P<bracketed>https?://\S+)[)>\"]",  # as in Markdown, mail and prose
    re.IGNORECASE | re.DOTALL,
)
_REDIRECT = re.compile(
    rf"(?:{_GOOGLE}/(?:url|goto|search|aclk)|news\.{_GOOGLE}/|vertexaisearch\.cloud\.google\.com/"
    r"|webcache\.googleusercontent\.com/|bing\.com/(?:ck/|search|news/|aclick)|duckduckgo\.com/(?:l\b|\?)"
    r"|(?:r\.)?search\.yahoo\.com/|baidu\.com/link|yandex\.\w+/clck/)"
)
_VIDEO = re.compile(r"(?:youtu\.be/|youtube\.com/(?:watch/?\?(?:.*&)?v=|shorts/|embed/|live/))([\w-]+)")
# Other subdomains, such as blog.x.com, are the company's own.
_EDITION = re.compile(r"(?:www|m|mobile|mbasic|web|touch|old|new|np|gist|l|v[mt]|[a-z]{2}(?:-[a-z]{2})?)\.")
_BLOGSPOT = re.compile(r"(?<=\.blogspot\.)(?:com?\.)?[a-z]{2}$")


class Location(NamedTuple):
    page: str
    domain: str
    """The source: a site, an account such as x.com/who, or a plain name."""
    resolved: bool = True
    """False for a link that hides its author. Such a link is its own source, so its host earns no record."""


def locate(url: str) -> Location:
    """Return the page and the source of a URL. Text that is no URL is a source of that name."""
    if (simple := _SIMPLE.fullmatch(url)) and (domain := _ordinary_site(simple[1])):
        return Location(url, domain)
    url = " ".join(url.split())
    location = _locate(url) or Location(url, url)
    for _ in range(MAX_WRAPPINGS):
        url = _unwrap(url)
        original = _locate(url) if url else None
        if original is None:
            break
        location = original
    return location


def host_and_path(page: str) -> tuple[str, str]:
    """Split a page that `locate` returned. A plain name is its own host."""
    parts = _URL.fullmatch(page)
    return (parts["host"], parts["path"] or "") if parts and parts["scheme"] else (page, "")


def platform(domain: str) -> str | None:
    """Return the host of a blog or an account: blogspot.com for a.blogspot.com, x.com for x.com/who."""
    if "/" in domain:
        return (_site(domain.partition("/")[0])[1] or None) if _locate(domain) else None
    parts = _suffix_list()(domain)
    return parts.suffix if parts.domain and (parts.is_private or parts.suffix in PLATFORMS) else None


@lru_cache(maxsize=1 << 17)
def _ordinary_site(host: str) -> str | None:
    """Return the source of all pages on a host, or None if the source may depend on a page's path."""
    spelled, domain = _site(host)
    is_special = _SPECIAL.search(host) or any(
        domain in hosts for hosts in (SAME_HOST, ACCOUNTS, OPAQUE_HOSTS)
    )
    return domain if spelled == host and not is_special else None


def _unwrap(url: str) -> str:
    """Return the URL inside an archive, cache or redirect link, or inside brackets, if there is one."""
    wrapper = _WRAPPER.fullmatch(url)
    if wrapper is None:
        return ""
    if wrapper["translated"]:
        # Google writes a host's dots as hyphens, and its hyphens doubled.
        host = "-".join(part.replace("-", ".") for part in wrapper["translated"].split("--"))
        return host + wrapper["rest"]
    if wrapper["query"]:
        fields = parse_qs(wrapper["query"])
        target = next((fields[name][0] for name in ("url", "uddg", "q", "u") if name in fields), "")
        if target.startswith("a1aHR0"):  # Bing's mark, then "htt" in Base64
            with suppress(ValueError):
                return urlsafe_b64decode(target[2:] + "==").decode()
        return target
    original = wrapper["original"] or wrapper["encoded"] or wrapper["bracketed"]
    return unquote(original) if re.match("https?%3a", original, re.IGNORECASE) else original


def _locate(url: str) -> Location | None:
    """Locate a URL without unwrapping it. Return None for text that is no URL."""
    parts = _URL.fullmatch(url)
    if parts is None:
        return None
    scheme, user, host, port, path, query, fragment = parts.groups()
    host, domain = _site(host)
    if not host or (not scheme and (user is not None or not domain or _FILE_NAME.fullmatch(url))):
        return None
    scheme = scheme.lower() if scheme else "https"
    page = f"{scheme}://{host}"
    if port and (scheme, port) not in _DEFAULT_PORTS:
        page += f":{port}"
    rest = path or "/"
    if query := query and "&".join(pair for pair in query.split("&") if pair and not _TRACKER.match(pair)):
        rest += f"?{query}"
    if fragment and fragment[0] in "!/":  # the route of a one-page site, not a place on a page
        rest += f"#{fragment}"
    rest = rest.rstrip()
    return Location(page + rest, *_speaker(host, domain or host, rest))


def _speaker(host: str, domain: str, rest: str) -> tuple[str, bool]:
    """Return the source of the page whose path and query are `rest`, and whether the link reveals it."""
    site = SAME_HOST.get(domain, domain)
    subdomain = host.removesuffix(domain)
    host = site if subdomain == host or _EDITION.fullmatch(subdomain) else subdomain + site
    if rest == "/":
        return site, True
    if host in ACCOUNTS and (account := re.match(f"/(?:{ACCOUNTS[host]})", unquote(rest).lower())):
        return f"{host}/{account[account.lastindex or 0]}", True
    link = host + rest
    if host in ACCOUNTS or host in OPAQUE_HOSTS or site in OPAQUE_HOSTS or _REDIRECT.match(link):
        video = _VIDEO.match(link)
        return f"youtube.com/watch?v={video[1]}" if video else link, False
    return site, True


@lru_cache(maxsize=1 << 17)
def _site(host: str) -> tuple[str, str]:
    """Return a host's standard spelling and its registrable domain, which is empty for an unknown suffix."""
    host = _ascii_host(host).strip(".")
    if host[-1:] in "0123456789]":
        try:
            address = ipaddress.ip_address(host.strip("[]"))
        except ValueError:
            return host, ""
        return str(address) if address.version == 4 else f"[{address}]", str(address)
    parts = _suffix_list()(_BLOGSPOT.sub("com", host))  # each blog is served under many countries' endings
    if not parts.suffix or "." not in host:
        return host, ""
    if not parts.domain or (parts.domain == "www" and (parts.is_private or parts.suffix in PLATFORMS)):
        return host, parts.suffix
    return host, parts.top_domain_under_public_suffix


def _ascii_host(host: str) -> str:
    if host.isascii():
        return host.lower()
    import idna

    try:
        return idna.encode(host, uts46=True).decode()
    except UnicodeError:
        return host.lower()


@cache
def _suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(
        suffix_list_urls=(),
        cache_dir=None,
        include_psl_private_domains=True,
        extra_suffixes=PLATFORMS + RESERVED_SUFFIXES,
    )
