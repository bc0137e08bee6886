"""From claims to quotes: search, read and choose passages, for many claims at once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Self

from claimeval.gathering.extract import Page, now, one_line
from claimeval.gathering.fetch import ExcludedError, Fetcher
from claimeval.gathering.outcomes import WebError
from claimeval.gathering.pacing import Halt
from claimeval.gathering.plan import PLACEHOLDER, Plan
from claimeval.gathering.search import PROVIDERS
from claimeval.gathering.search.provider import Query, Result, search
from claimeval.gathering.settings import WebSettings
from claimeval.gathering.sites import Sites
from claimeval.gathering.translate import Translator
from claimeval.reading import passages
from claimeval.reading.language import ENGLISH, language_of
from claimeval.sources import locate

CLAIMS_AT_ONCE = 12
MAX_CLAIM_CHARACTERS = 2_000


@dataclass(frozen=True)
class Quote:
    """Its fields are stored on the Evidence node, under these names."""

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
    listed_url: str | None = None
    unread: str | None = None
    original_text: str | None = None


@dataclass
class Findings:
    """What came of one claim."""

    answered: list[str] = field(default_factory=list)
    """The providers that answered, if only with nothing."""
    failures: list[WebError] = field(default_factory=list)
    results: int = 0
    pages: int = 0
    """Those that were to be read."""
    quotes: list[Quote] = field(default_factory=list)
    unread: dict[str, WebError] = field(default_factory=dict)
    """Why, by URL."""

    def fail_if_nothing_was_read(self) -> None:
        """Such a search says nothing of the claim, so it has to be made again."""
        if self.quotes or not self.unread or len(self.unread) < self.pages:
            return
        reasons = Counter((str(error), error.status) for error in self.unread.values())
        (reason, status), _ = reasons.most_common(1)[0]
        self.failures.append(WebError(f"no page could be read: {reason}", status))
        self.answered = []


class Researcher:
    """Owns the threads of one gathering. Leaving its `with` block stops them."""

    def __init__(self, plan: Plan, providers: Sequence[str], settings: WebSettings) -> None:
        self._plan = plan
        self._settings = settings
        self._halt = Halt()
        self._excluded = Sites(plan.exclude)
        self._translator = Translator(settings, self._halt) if plan.translate else None
        self._providers = {name: PROVIDERS[name](name, settings, self._halt) for name in providers}
        self._fetcher = Fetcher(settings, self._halt, self._excluded)
        self._claims = ThreadPoolExecutor(min(CLAIMS_AT_ONCE, settings.fetch_threads), "gather-claim")
        self._pages = ThreadPoolExecutor(settings.fetch_threads, "gather-page")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._halt.set()
        self._claims.shutdown(wait=False, cancel_futures=True)
        self._pages.shutdown(cancel_futures=True)
        self._claims.shutdown()

    def submit(self, claim: str, date: str | None, providers: Sequence[str]) -> Future[Findings]:
        return self._claims.submit(self._attempt, one_line(claim), date, providers)

    def _attempt(self, claim: str, date: str | None, providers: Sequence[str]) -> Findings:
        try:
            return self._research(claim, date, providers)
        except Exception as error:  # One claim never stops the rest.
            return Findings(failures=[_explained(error)])

    def _research(self, claim: str, date: str | None, providers: Sequence[str]) -> Findings:
        if len(claim) > MAX_CLAIM_CHARACTERS:
            raise WebError(f"the claim is longer than {MAX_CLAIM_CHARACTERS:,} characters")
        text = self._plan.query_for(claim)
        language = self._plan.language or language_of(claim)
        translator = self._translator if language != ENGLISH else None
        if translator:
            claim, text = translator.translate([claim, text], language, ENGLISH)
        before, count = self._plan.cut_off(date), self._settings.results
        searched_in = ENGLISH if translator else language
        query = Query(text, searched_in, count, before, self._excluded, self._plan.snippets)
        findings = Findings()
        results = self._search(query, providers, findings)
        if self._plan.snippets:
            findings.quotes = [_quote([result], result.snippet or result.title) for result in results]
        else:
            findings.quotes = self._passages(claim, list(self._read_all(results, query, findings)), query)
            findings.fail_if_nothing_was_read()
        if translator:
            findings.quotes = _translated(findings.quotes, translator, language)
        return findings

    def _search(self, query: Query, providers: Sequence[str], findings: Findings) -> list[Result]:
        results = []
        for name in providers:
            try:
                results += search(self._providers[name], query)
                findings.answered.append(name)
            except Exception as error:  # Nor does one provider.
                findings.failures.append(_explained(error))
        findings.results = len(results)
        return sorted(results, key=lambda result: result.rank)

    def _read_all(
        self, results: list[Result], query: Query, findings: Findings
    ) -> Iterator[tuple[Quote, list[str]]]:
        """For each page, a quote that lacks only its text, and the paragraphs to choose from."""
        by_page: dict[str, list[Result]] = {}
        for result in results:
            by_page.setdefault(result.link or locate(result.url).page, []).append(result)
        findings.pages = len(by_page)
        reads = {key: self._pages.submit(self._read, same[0]) for key, same in by_page.items()}
        for key, same in by_page.items():
            try:
                page = reads[key].result()
            except ExcludedError:
                continue
            except Exception as error:  # Nor does one page.
                why = findings.unread[key] = _explained(error)
                snippets = [result.snippet for result in same if result.snippet]
                yield replace(_quote(same, ""), unread=str(why)), snippets
                continue
            if not query.too_late(page.date):
                yield _from_page(_quote(same, ""), key, page), page.paragraphs

    def _read(self, result: Result) -> Page:
        return result.read() if result.read else self._fetcher.read(result.link or result.url)

    def _passages(self, claim: str, pages: list[tuple[Quote, list[str]]], query: Query) -> list[Quote]:
        chosen = passages.select(
            claim,
            [paragraphs for _, paragraphs in pages],
            language=query.language,
            templated=self._plan.query != PLACEHOLDER,
            seed=self._settings.passage_seed,
        )
        return [replace(pages[passage.page][0], text=passage.text) for passage in chosen]


def _explained(error: Exception) -> WebError:
    # Only the type, since another library's message may hold a key.
    return error if isinstance(error, WebError) else WebError(f"unexpected {type(error).__name__}")


def _quote(same: list[Result], text: str) -> Quote:
    """A snippet's quote, from the results that list one page, the best ranked first."""
    best = same[0]
    found_by = " ".join(f"{result.engine}:{result.rank}" for result in same)
    return Quote(best.url, text, best.title, best.date, best.engine, best.rank, found_by, "snippet", now())


def _from_page(quote: Quote, listed_url: str, page: Page) -> Quote:
    return replace(
        quote,
        url=page.url,
        listed_url=None if locate(page.url).page == listed_url else listed_url,
        title=quote.title or page.title,
        date=page.date or quote.date,
        origin="page",
        page_hash=page.hash,
        fetched_at=page.fetched_at,
    )


def _translated(quotes: list[Quote], translator: Translator, language: str) -> list[Quote]:
    texts = translator.translate([quote.text for quote in quotes], ENGLISH, language)
    titles = translator.translate([quote.title for quote in quotes], ENGLISH, language)
    return [
        replace(quote, text=text, title=title, original_text=quote.text)
        for quote, text, title in zip(quotes, texts, titles, strict=True)
    ]
