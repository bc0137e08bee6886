"""Makes pages and their domains."""

from collections.abc import Iterable

from claimeval.corpus import DOMAIN, WEBPAGE
from claimeval.sources import Location, locate, platform
from claimeval.store.listings import Listings
from claimeval.store.report import Report
from claimeval.store.statements import statement
from claimeval.store.writer import Writer


class PageMaker:
    """New pages and domains get the ratings and ranks that the category already has."""

    def __init__(self, writer: Writer, report: Report) -> None:
        self._writer, self._report = writer, report
        self._ratings, self._ranks = Listings(writer, "rating"), Listings(writer, "rank")
        self._domains: set[str] = set()
        self._unwritten: set[str] = set()

    def ensure(self, urls: Iterable[str]) -> None:
        new = self._writer.absent(WEBPAGE, [url for url in dict.fromkeys(urls) if url not in self._unwritten])
        if not new:
            return
        if self._writer.dry:
            self._unwritten.update(new)
        pages: dict[str, list[Location]] = {}
        for page in map(locate, new):
            pages.setdefault(page.domain, []).append(page)
            self._report.unresolved += not page.resolved
        self._ratings.load(pages)
        self._ensure_domains([name for name in pages if name not in self._domains])
        domains = [
            {"name": name, "pages": [self._page(page) for page in located]} for name, located in pages.items()
        ]
        self._writer.write(statement("data/create_pages"), domains=domains)
        self._report.pages.added += len(new)

    def _page(self, page: Location) -> list[object]:
        return [page.page, self._ratings.of_page(page.page, page.domain), None if page.resolved else True]

    def _ensure_domains(self, names: list[str]) -> None:
        self._domains.update(names)
        new = self._writer.absent(DOMAIN, names)
        self._ranks.load(new)
        rows = [
            {
                "name": name,
                "platform": platform(name),
                "rating": self._ratings.of_domain(name),
                "rank": self._ranks.of_domain(name),
            }
            for name in new
        ]
        if rows:
            self._writer.write(statement("data/create_domains"), rows=rows)
        self._report.domains.added += len(rows)
