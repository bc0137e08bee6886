"""Wikipedia in the claim's language, or any other MediaWiki."""

import html
import re
from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import quote

from claimeval.gathering.client import Json, records
from claimeval.gathering.fetch import Page, fingerprint
from claimeval.gathering.outcomes import Status, WebError
from claimeval.gathering.search.provider import Query, Result, SearchService, result_of, shortened
from claimeval.gathering.session import Session
from claimeval.gathering.settings import service_settings
from claimeval.gathering.transport import Reply
from claimeval.reading.documents.document import Block, Document, one_line

MAX_QUERY_CHARACTERS = 300
ARTICLES = 5
"""How many are read for a claim. They count as one source, and each uses up part of the rate limit."""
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
_HIGHLIGHT = re.compile(r"</?span\b[^<>]*>")
_SEARCH_SYNTAX = re.compile(r"""(?<!\S)[-!]+|["*?~:\\]|\b(?:AND|OR|NOT)\b""")


class Wikipedia(SearchService):
    prefix = "wikipedia"
    url = "https://{language}.wikipedia.org"
    at_once = 1

    def __init__(self, name: str, session: Session) -> None:
        if (service_settings(self.prefix).url or self.url).rstrip("/").endswith(".wikipedia.org"):
            self.per_minute = IDENTIFIED_PER_MINUTE if session.settings.contact else ANONYMOUS_PER_MINUTE
        super().__init__(name, session)

    def replies(self, query: Query) -> Iterator[list[Result]]:
        words = one_line(_SEARCH_SYNTAX.sub(" ", query.text))
        words = shortened(query, words, lambda text: len(text) <= MAX_QUERY_CHARACTERS)[:MAX_QUERY_CHARACTERS]
        found = records(self._query(query.language, srsearch=words, **_SEARCH_FIELDS), "search")
        yield [self._result(query.language, result_of(record, query, "", "snippet")) for record in found]

    def failure(self, reply: Reply, body: Json) -> WebError | None:
        """The API reports its errors inside a 200."""
        error = body.get("error")
        if not isinstance(error, dict):
            return super().failure(reply, body)
        busy = error.get("code") in _BUSY
        reason = f"{error.get('code')}: {error.get('info', '')}"
        return WebError(reason, Status.THROTTLED if busy else Status.FAILED, temporary=busy)

    def _query(self, language: str, **fields: Any) -> Json:
        fields |= {"action": "query", "format": "json"}
        site = self.url.replace("{language}", language)
        answer = self.call("GET", f"{site}/w/api.php", params=fields).get("query")
        if not isinstance(answer, dict):
            raise WebError("the reply is not MediaWiki's")
        return answer

    def _result(self, language: str, listed: Result) -> Result:
        """Complete a search hit. It gets no date, since a hit's `timestamp` is that of the last edit."""
        site = self.public_url.replace("{language}", language)
        url = f"{site}/wiki/{quote(listed.title.replace(' ', '_'), safe='/:(),')}"
        snippet = one_line(html.unescape(_HIGHLIGHT.sub("", listed.snippet)))
        return Result(url, listed.title, snippet, read=partial(self._article, language, url, listed.title))

    def _article(self, language: str, url: str, title: str) -> Page:
        pages = self._query(language, prop="extracts", explaintext=1, titles=title).get("pages", {})
        text = "".join(page.get("extract", "") for page in pages.values())
        blocks = tuple(_block(line) for line in map(one_line, text.splitlines()) if line.strip("= "))
        if not blocks:
            raise WebError("the wiki gave no text for the article")
        return Page(url, Document(blocks, title), fingerprint(text.encode(errors="replace")))


def _block(line: str) -> Block:
    level = len(line) - len(line.lstrip("="))
    return Block(line.strip("= "), "heading", level) if level > 1 else Block(line)
