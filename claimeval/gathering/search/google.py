"""What holds for Google's results, whoever resells them."""

from dataclasses import replace
from datetime import timedelta
from typing import Any, NoReturn
from urllib.parse import parse_qs

from claimeval.gathering.outcomes import Status, WebError
from claimeval.gathering.search.provider import Query, Result, fitted, result_of, text_of
from claimeval.sources import locate

MAX_WORDS = 32
PAGE_SIZE = 10


def google_fields(query: Query) -> dict[str, Any]:
    fields = {
        "q": fitted(query, query.text, lambda text: len(text.split()) <= MAX_WORDS),
        "hl": query.language,
    }
    if query.before:
        last = query.before - timedelta(days=1)
        fields["tbs"] = f"cdr:1,cd_min:1/1/1900,cd_max:{last.month}/{last.day}/{last.year}"
    return fields


def organic_result(record: dict[str, Any], query: Query) -> Result:
    """An opaque `/goto` link is never credited to Google, and its robots.txt forbids following it.

    Such a result keeps its snippet, under the site that is shown.
    """
    result = result_of(record, query, "link", "snippet", "date")
    if not result.url.partition("?")[0].endswith("/goto"):
        return result
    target = parse_qs(result.url.partition("?")[2]).get("url", [""])[0]
    if target.startswith(("http://", "https://")):
        return replace(result, url=target)
    site = text_of(record, "displayed_link").partition(" ")[0]
    return replace(result, url=locate(site).page if "." in site else "", read=_hidden)


def _hidden() -> NoReturn:
    raise WebError("Google gave the site, but hid the page's address", Status.BLOCKED)
