"""Which page a URL names, and which source is credited for it. Nothing here touches the network."""

import ipaddress
import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import parse_qs, unquote

if TYPE_CHECKING:
    from tldextract import TLDExtract

# Hosts that give each user a subdomain, but are missing from the Public Suffix List.
PLATFORMS = ("medium.com", "substack.com", "tumblr.com", "wordpress.com")
RESERVED_SUFFIXES = ("example", "internal", "invalid", "local", "localhost", "test")
ARCHIVES = frozenset(f"archive.{end}" for end in ("fo", "is", "li", "md", "ph", "today", "vn"))
# Their short links do not tell which page they stand for.
OPAQUE_HOSTS = ARCHIVES | {
    *("ghostarchive.org", "perma.cc", "web.archive.org", "webcitation.org"),
    *("bit.ly", "buff.ly", "goo.gl", "is.gd", "lnkd.in", "ow.ly", "t.co", "tinyurl.com"),
}
MAX_WRAPPINGS = 10

_URL = re.compile(
    r"(?:(?P<scheme>[a-z][a-z0-9+.-]*(?=://)|https?|ftp):/{1,2}|//)?"
    r"(?:(?P<user>[^/?#\s]*)@)?(?P<host>\[[0-9a-f:.]+\]|[^/?#:@\s\\\[\]<>\"',;()]+)(?::(?P<port>\d{0,5}))?"
    r"(?P<path>/[^?#]*)?(?:\?(?P<query>[^#]*))?(?:\#(?P<fragment>.*))?",
    re.IGNORECASE | re.DOTALL,
)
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
    rf"|(?:https?:/+)?(?:(?:www\.)?{_GOOGLE}/url|lm?\.facebook\.com/l\.php)\?(?P<query>.+)"
    r"|(?:https?:/+)?(?P<translated>[\w-]+)\.translate\.goog(?P<rest>/.*)",
    re.IGNORECASE | re.DOTALL,
)


class Location(NamedTuple):
    page: str
    domain: str
    resolved: bool = True
    """False for an archive or short link that hides its original, which is then credited to that service."""


def locate(url: str) -> Location:
    """The page and the source of a URL. Text that is no URL is a source of that name."""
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
    """Of a page that `locate` gave. A plain name is its own host."""
    parts = _URL.fullmatch(page)
    return (parts["host"], parts["path"] or "") if parts and parts["scheme"] else (page, "")


def platform(domain: str) -> str | None:
    """Who hands out this domain, if anyone can have one: blogspot.com for a.blogspot.com."""
    parts = _suffix_list()(domain)
    return parts.suffix if parts.domain and (parts.is_private or parts.suffix in PLATFORMS) else None


def _unwrap(url: str) -> str:
    """The URL inside an archive, cache or redirect link; empty if there is none."""
    wrapper = _WRAPPER.fullmatch(url)
    if wrapper is None:
        return ""
    if wrapper["translated"]:
        # Google writes a host's dots as hyphens, and its hyphens doubled.
        host = "-".join(part.replace("-", ".") for part in wrapper["translated"].split("--"))
        return host + wrapper["rest"]
    if wrapper["query"]:
        fields = parse_qs(wrapper["query"])
        return next((fields[name][0] for name in ("url", "q", "u") if name in fields), "")
    original = wrapper["original"]
    return unquote(original) if re.match("https?%3a", original, re.IGNORECASE) else original


def _locate(url: str) -> Location | None:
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
    page += path or "/"
    if query := query and "&".join(pair for pair in query.split("&") if pair and not _TRACKER.match(pair)):
        page += f"?{query}"
    if fragment and fragment[0] in "!/":  # the route of a one-page site, not a place on a page
        page += f"#{fragment}"
    return Location(page.rstrip(), domain or host, host.removeprefix("www.") not in OPAQUE_HOSTS)


@lru_cache(maxsize=1 << 17)
def _site(host: str) -> tuple[str, str]:
    """A host in its one spelling, and its registrable domain; empty if its suffix is unknown."""
    host = _ascii_host(host).strip(".")
    if host[-1:] in "0123456789]":
        try:
            address = ipaddress.ip_address(host.strip("[]"))
        except ValueError:
            return host, ""
        return str(address) if address.version == 4 else f"[{address}]", str(address)
    parts = _suffix_list()(host)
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
