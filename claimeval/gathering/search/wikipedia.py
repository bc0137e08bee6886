"""Wikipedia in the claim's language, or any other MediaWiki."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import quote

import requests
from w3lib.html import remove_tags, replace_entities

from claimeval.gathering.extract import Page, fingerprint, now, one_line
from claimeval.gathering.outcomes import Status, WebError
from claimeval.gathering.pacing import Halt
from claimeval.gathering.search.provider import Query, Result, fitted, records, result_of
from claimeval.gathering.service import Json, Service
from claimeval.gathering.settings import WebSettings
from claimeval.gathering.transport import Reply

MAX_QUERY_CHARACTERS = 300
ARTICLES = 5
"""All are one source, and each costs one of the minute's few requests."""
ANONYMOUS_PER_MINUTE = 10
IDENTIFIED_PER_MINUTE = 200

_SEARCH_FIELDS = {
    "list": "search",
    "srlimit": ARTICLES,
    "srprop": "snippet",
    # By default an article must hold every word, which few do for a whole sentence.
    "srqdprofile": "perfield_builder_relaxed",
}
_BUSY = ("ratelimited", "maxlag", "cirrussearch-too-busy-error")
_SEARCH_SYNTAX = re.compile(r"""(?<!\S)[-!]+|["*?~:\\]|\b(?:AND|OR|NOT)\b""")


class Wikipedia(Service):
    at_once = 1
    page_size = None

    def __init__(self, name: str, settings: WebSettings, halt: Halt) -> None:
        super().__init__(name, settings, halt)
        if settings.wikipedia_url.rstrip("/").endswith(".wikipedia.org"):
            self.pace.limit(IDENTIFIED_PER_MINUTE if settings.contact else ANONYMOUS_PER_MINUTE, 60)

    def replies(self, query: Query) -> Iterator[list[Result]]:
        site = self.settings.wikipedia_url.rstrip("/").replace("{language}", query.language)
        words = one_line(_SEARCH_SYNTAX.sub(" ", query.text))
        words = fitted(query, words, lambda text: len(text) <= MAX_QUERY_CHARACTERS)[:MAX_QUERY_CHARACTERS]
        found = self._query(site, srsearch=words, **_SEARCH_FIELDS)
        yield [self._result(site, record) for record in records(found, "search")]

    def failure(self, reply: Reply, body: Json) -> WebError | None:
        """The API reports its errors inside a 200."""
        error = body.get("error")
        if not isinstance(error, dict):
            return super().failure(reply, body)
        busy = error.get("code") in _BUSY
        reason = f"{error.get('code')}: {error.get('info', '')}"
        return WebError(reason, Status.THROTTLED if busy else Status.FAILED, passing=busy)

    def _query(self, site: str, **fields: Any) -> Json:
        fields |= {"action": "query", "format": "json"}
        answer = self.call(requests.Request("GET", f"{site}/w/api.php", params=fields)).get("query")
        if not isinstance(answer, dict):
            raise WebError(f"{self.name}: the reply is not MediaWiki's")
        return answer

    def _result(self, site: str, record: Json) -> Result:
        # Its `timestamp` is the last edit, which is no date of publication.
        listed = result_of(record, "", "snippet", "")
        url = f"{site}/wiki/{quote(listed.title.replace(' ', '_'), safe='/:(),')}"
        snippet = one_line(replace_entities(remove_tags(listed.snippet)))
        return Result(url, listed.title, snippet, read=partial(self._article, site, url, listed.title))

    def _article(self, site: str, url: str, title: str) -> Page:
        pages = self._query(site, prop="extracts", explaintext=1, titles=title).get("pages", {})
        text = "".join(page.get("extract", "") for page in pages.values())
        paragraphs = [line for line in map(one_line, text.splitlines()) if line and not line.startswith("==")]
        if not paragraphs:
            raise WebError(f"{self.name}: the wiki gave no text for the article")
        return Page(url, title, None, paragraphs, fingerprint(text.encode(errors="replace")), now())
