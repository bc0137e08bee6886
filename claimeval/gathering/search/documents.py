"""Searches a folder of the user's own documents, with no network."""

from collections.abc import Iterator
from itertools import chain, zip_longest

from claimeval.gathering.fetch import Page
from claimeval.gathering.outcomes import WebError
from claimeval.gathering.search.folder import FolderIndex
from claimeval.gathering.search.provider import MAX_SNIPPET_CHARACTERS, Provider, Query, Result
from claimeval.gathering.session import Session
from claimeval.gathering.settings import WebSettings
from claimeval.reading.embeddings import embed, embedding_model
from claimeval.reading.passages import select

MAX_EMBEDDED = 1_000
"""A larger folder is searched by words alone: embedding it would hold up its first search for minutes."""
LEAST_COSINE = 0.3
MAX_RANKED = 1_000


class Documents(Provider):
    """Each file is a source, named by its path within the folder."""

    def __init__(self, name: str, session: Session) -> None:
        super().__init__(name, session)
        assert session.folder
        self._index = FolderIndex(session.folder)
        self._all = self._index.openings() if self._index.size <= MAX_EMBEDDED else {}
        self._is_small = self._index.size <= session.settings.results
        if self._all and not self._is_small:
            self._model = embedding_model(list(self._all.values()))
            self._vectors = embed(list(self._all.values()), self._model)

    @classmethod
    def missing_setting(cls, settings: WebSettings) -> str | None:
        return None if settings.documents else "CLAIMEVAL_DOCUMENTS"

    def replies(self, query: Query) -> Iterator[list[Result]]:
        if not self._index.size and not self._index.has_walls:
            raise WebError("no file in the folder could be read")
        by_words = self._index.matching(query.text, query.language, MAX_RANKED)
        # Two by words, then one by meaning, and so on.
        turns = zip_longest(by_words[::2], by_words[1::2], self._by_meaning(query.text))
        ranked = [row for row in dict.fromkeys(chain.from_iterable(turns)) if row is not None]
        for start in range(0, len(ranked), query.count):
            results = [
                _result(page, query) for page in self._index.pages(ranked[start : start + query.count])
            ]
            yield [result for result in results if result.snippet or not query.snippets_only]

    def _by_meaning(self, text: str) -> list[int]:
        rows = list(self._all)
        if self._is_small or not rows:
            return rows
        cosines = self._vectors @ embed([text], self._model)[0]
        return [rows[at] for at in (-cosines).argsort(kind="stable") if cosines[at] >= LEAST_COSINE]


def _result(page: Page, query: Query) -> Result:
    best = select(query.text, [page.document], query.language) if query.snippets_only else []
    snippet = best[0].text if best else ""
    return Result(
        page.url, page.document.title[:MAX_SNIPPET_CHARACTERS], snippet, page.document.date, read=lambda: page
    )
