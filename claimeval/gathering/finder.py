"""Searches for claims, reads the pages that are found, and chooses their passages, in many threads."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any, Self

from claimeval.errors import ClaimEvalError
from claimeval.gathering.fetch import Fetcher, Page, now
from claimeval.gathering.outcomes import ANSWERED, ExcludedError, Status, WebError
from claimeval.gathering.plan import PLACEHOLDER, Plan, Search
from claimeval.gathering.search import provider_class
from claimeval.gathering.search.provider import MAX_SNIPPET_CHARACTERS, Query, Result, UnfinishedError, search
from claimeval.gathering.session import Session
from claimeval.gathering.sites import sites_of
from claimeval.gathering.translate import Translator
from claimeval.reading.checkable import MAX_CLAIM_CHARACTERS, is_phrase, uncheckable
from claimeval.reading.documents.document import Block, Document, SearchPageError, UnreadableError, one_line
from claimeval.reading.language import ENGLISH, language_of
from claimeval.reading.passages import select
from claimeval.sources import locate
from claimeval.store.store import Store

CLAIMS_AT_ONCE = 12


@dataclass(frozen=True)
class FoundPassage:
    """A gathered passage. Its fields are stored on the Evidence node under these names."""

    url: str
    text: str
    title: str
    date: str | None
    engine: str
    rank: int
    found_by: str
    origin: str
    fetched_at: str
    page_hash: str | None = None
    page_context: str | None = None
    listed_url: str | None = None
    unread: str | None = None
    original_text: str | None = None


@dataclass
class Findings:
    """The outcome of the search for one claim."""

    answered: list[str] = field(default_factory=list)
    """The providers that answered, if only with nothing."""
    failures: list[WebError] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """What else the user should know about the search."""
    searched: bool = True
    """False if the text is no claim that could be checked."""
    results: int = 0
    listed: int = 0
    """How many different pages the results named."""
    pages: list[Page] = field(default_factory=list)
    """Only `find_documents` keeps these. An unread page has its snippet as its text, and no hash."""
    passages: list[FoundPassage] = field(default_factory=list)
    unread: dict[str, WebError] = field(default_factory=dict)
    """For each page that could not be read, the reason."""


def find_documents(claims: Sequence[str], **options: Any) -> list[Findings]:
    """Find each claim's pages without using a database. `options` are those of `gather`."""
    planned = Search.of(Plan(), **options)
    with Finder(planned, planned.providers, keep_pages=True) as finder:
        futures = [finder.submit(claim, None, planned.plan, planned.providers) for claim in claims]
        return [future.result() for future in futures]


class Finder:
    """Owns the threads of one gathering. Leaving its `with` block stops them."""

    def __init__(
        self, planned: Search, providers: Sequence[str], store: Store | None = None, keep_pages: bool = False
    ) -> None:
        settings = self._settings = planned.settings
        self._session = Session(settings, store, planned.folder)
        self._keep_pages = keep_pages
        self._translator = Translator(self._session) if planned.plan.translate else None
        self._providers = {name: provider_class(name)(name, self._session) for name in providers}
        self._fetcher = Fetcher(self._session)
        self._claims = ThreadPoolExecutor(min(CLAIMS_AT_ONCE, settings.fetch_threads), "gather-claim")
        self._pages = ThreadPoolExecutor(settings.fetch_threads, "gather-page")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.cancel()
        self._claims.shutdown(wait=False, cancel_futures=True)
        self._pages.shutdown(cancel_futures=True)
        self._claims.shutdown()

    def submit(self, claim: str, date: str | None, plan: Plan, providers: Sequence[str]) -> Future[Findings]:
        """Start the search for a claim. Its failures are returned in the findings, and never raised."""

        def attempt() -> Findings:
            try:
                return self._find(one_line(claim), date, plan, providers)
            except Exception as error:  # One claim never stops the rest.
                return Findings(failures=[_explained(error)])

        return self._claims.submit(attempt)

    def _find(self, claim: str, date: str | None, plan: Plan, providers: Sequence[str]) -> Findings:
        if len(claim) > MAX_CLAIM_CHARACTERS:
            raise WebError(f"the claim is longer than {MAX_CLAIM_CHARACTERS:,} characters")
        templated = plan.query != PLACEHOLDER
        # CheckThat! weighs snippets for whatever was said, and a phrase names a member of a category.
        if not (plan.snippets or is_phrase(claim, templated)) and (reason := uncheckable(claim)):
            return Findings(list(providers), remarks=[reason], searched=False)
        findings, text = Findings(), plan.query_for(claim)
        language = searched_in = plan.language or language_of(claim)
        if translator := self._translator_for(language, findings):
            (claim, text), searched_in = translator.translate([claim, text], language, ENGLISH), ENGLISH
        count, excluded = self._settings.results, sites_of(*plan.exclude)
        query = Query(text, searched_in, count, plan.cut_off(date), excluded, plan.snippets)
        results, partial = self._search(query, providers, findings)
        if plan.snippets:
            findings.passages = [_passage([result], result.snippet or result.title) for result in results]
        else:
            read = list(self._read_all(results, query, findings))
            if self._keep_pages:
                findings.pages = [Page(each.url, document, each.page_hash or "") for each, document in read]
            else:
                documents, seed = [document for _, document in read], self._settings.passage_seed
                findings.passages = [
                    replace(read[chosen.page][0], text=chosen.text, page_context=chosen.context)
                    for chosen in select(claim, documents, searched_in, templated=templated, seed=seed)
                ]
        if not findings.passages and not any(page.document.blocks for page in findings.pages):
            _fail_if_incomplete(findings, partial)
        if translator:
            findings.passages = _translated(findings.passages, translator, language)
        return findings

    def _translator_for(self, language: str, findings: Findings) -> Translator | None:
        if not self._translator or language == ENGLISH:
            return None
        if self._translator.knows(language):
            return self._translator
        findings.remarks.append(
            f"searched without translating, since the translator has no model for {language}"
        )
        self._session.note(
            f"The translator has no model for {language}, so those claims are searched as written."
        )
        return None

    def _search(
        self, query: Query, providers: Sequence[str], findings: Findings
    ) -> tuple[list[Result], dict[str, WebError]]:
        """Return the results by rank, and for each provider whose answer was incomplete, the reason."""
        results: list[Result] = []
        partial: dict[str, WebError] = {}
        for name in providers:
            own = replace(query, remarks=[])
            try:
                results += search(self._providers[name], own)
            except Exception as error:  # One provider never stops the rest.
                findings.failures.append(_explained(error).named(name))
                results += error.results if isinstance(error, UnfinishedError) else []
                continue
            findings.answered.append(name)
            remarks = [remark.named(name) for remark in own.remarks]
            findings.remarks += dict.fromkeys(map(str, remarks))
            partial.update((name, remark) for remark in remarks if remark.status not in ANSWERED)
        findings.results = len(results)
        return sorted(results, key=lambda result: result.rank), partial

    def _read_all(
        self, results: list[Result], query: Query, findings: Findings
    ) -> Iterator[tuple[FoundPassage, Document]]:
        """Read the pages. For each, yield a passage with no text yet, and the document to choose it from."""
        by_page: dict[str, list[Result]] = {}
        for result in results:
            by_page.setdefault(locate(result.url).page, []).append(result)
        findings.listed = len(by_page)
        reads = {url: self._pages.submit(self._read, same[0], query) for url, same in by_page.items()}
        for url, same in by_page.items():
            try:
                page = reads[url].result()
            except ExcludedError:
                continue
            except Exception as error:  # One page never stops the rest.
                why = findings.unread[url] = _explained(error)
                snippets = tuple(Block(result.snippet) for result in same if result.snippet)
                if snippets and not isinstance(error, SearchPageError):
                    yield (
                        replace(_passage(same), unread=str(why)),
                        Document(snippets, same[0].title, same[0].date),
                    )
                continue
            document = replace(page.document, date=page.document.date or same[0].date)
            if not query.too_late(document.date):
                yield _from_page(_passage(same), url, page), document

    def _read(self, result: Result, query: Query) -> Page:
        return result.read() if result.read else self._fetcher.read(result.url, query.excluded)


def _fail_if_incomplete(findings: Findings, partial: dict[str, WebError]) -> None:
    """Count a search that found nothing as failed if engines or all pages failed, so it is made again."""
    findings.failures += partial.values()
    findings.answered = [name for name in findings.answered if name not in partial]
    if findings.unread and len(findings.unread) == findings.listed:
        reasons = Counter((str(error), error.status) for error in findings.unread.values())
        (reason, status), _ = reasons.most_common(1)[0]
        if status not in ANSWERED:
            findings.failures.append(WebError(f"no page could be read: {reason}", status))
            findings.answered = []


def _explained(error: Exception) -> WebError:
    """Return any error as one that has a status and is safe to store."""
    if isinstance(error, UnreadableError):
        return WebError(
            str(error), Status.NOTHING_FOUND if isinstance(error, SearchPageError) else Status.FAILED
        )
    if isinstance(error, ClaimEvalError):
        return error if isinstance(error, WebError) else WebError(str(error))
    # Only the type, since another library's message may hold a key.
    return WebError(f"unexpected {type(error).__name__}")


def _passage(same: list[Result], text: str = "") -> FoundPassage:
    """Make a passage from the results that list one page, the best ranked first."""
    best = same[0]
    found_by = " ".join(f"{result.engine}:{result.rank}" for result in same)
    return FoundPassage(
        best.url, text, best.title, best.date, best.engine, best.rank, found_by, "snippet", now()
    )


def _from_page(passage: FoundPassage, listed_url: str, page: Page) -> FoundPassage:
    return replace(
        passage,
        url=page.url,
        listed_url=None if locate(page.url).page == listed_url else listed_url,
        title=passage.title or page.document.title[:MAX_SNIPPET_CHARACTERS],
        date=page.document.date or passage.date,
        origin="page",
        page_hash=page.hash,
        fetched_at=page.fetched_at,
    )


def _translated(passages: list[FoundPassage], translator: Translator, language: str) -> list[FoundPassage]:
    texts = [text for each in passages for text in (each.text, each.title)]
    contexts = [(each.page_context or "").split("\n") for each in passages]
    texts += [line for context in contexts for line in context]
    into = dict(zip(texts, translator.translate(texts, ENGLISH, language), strict=True))
    return [
        replace(
            each,
            text=into[each.text],
            title=into[each.title],
            page_context="\n".join(into[line] for line in context),
            original_text=each.text,
        )
        for each, context in zip(passages, contexts, strict=True)
    ]
