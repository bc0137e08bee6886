"""Reads a web page: its article, its date and its own ClaimReview."""

import json
from collections.abc import Iterator
from contextlib import suppress
from html import unescape
from typing import Any

from lxml.html import HtmlElement

from claimeval.reading.documents.article import article_of
from claimeval.reading.documents.dates import dateline, read_date
from claimeval.reading.documents.document import Document, Review, one_line
from claimeval.reading.documents.hidden import remove_unsaid
from claimeval.reading.documents.markup import lines_of, parse
from claimeval.reading.documents.walls import is_request, refuse_walls
from claimeval.reading.language import language_of

MAX_DATES_TRIED = 5

# In order of preference. A page that gives only its last change was published no later than that.
_PUBLISHED = """
    article:published_time datepublished og:published_time og:article:published_time article:published
    citation_publication_date citation_date citation_online_date dc.date.issued dcterms.issued dc.date
    dcterms.date prism.publicationdate parsely-pub-date sailthru.date pubdate publishdate publish-date
    publish_date publication_date published_time published_at originalpublicationdate article.published date
    dcterms.created dc.date.created datecreated
"""
_CHANGED = "article:modified_time datemodified og:updated_time dcterms.modified last-modified"
_OWN_TIME = (
    "(//time)[position() < 20]"
    "[@pubdate or contains(@class, 'publish') or ancestor::article[.//h1] or ../../h1 or ../h1]"
    "[not(ancestor::aside or ancestor::a[not(@rel='bookmark')] or ancestor::p[string-length(.) > 100])]"
    "/@datetime"
)
_NOT_THE_PAGE = ("Comment", "WebSite", "ImageObject", "Organization", "Person")


def read_html(html: str) -> Document:
    page = parse(html)
    title = one_line(page.findtext(".//title") or "")
    records = list(_json_ld(page))
    reviews = tuple(dict.fromkeys(_reviews(page, records)))
    published, changed = _dates(page, records)
    remove_unsaid(page)
    lines = lines_of(page)
    article = article_of(lines)
    blocks = tuple(line.block for line in article)
    if not reviews:
        refuse_walls(Document(blocks, title), (line.block.text for line in lines))
    language = page.get("lang") or language_of(max((block.text for block in blocks), key=len, default=""))
    spelled = [*published, *page.xpath(_OWN_TIME)[:1], *changed][:MAX_DATES_TRIED]
    date = next(filter(None, (read_date(text, language) for text in spelled)), None)
    opening = (line.block.text for line in lines[lines.index(article[0]) if article else 0 :])
    blocks = tuple(block for block in blocks if not is_request(block.text))
    return Document(blocks, title, date or dateline(opening, language), reviews)


def _json_ld(page: HtmlElement) -> Iterator[dict[str, Any]]:
    """The JSON-LD records about the page itself, without those nested in them about other things."""
    for script in page.iter("script"):
        if "ld+json" in script.get("type", "").lower():
            with suppress(ValueError, RecursionError):
                for record in _objects(json.loads(script.text or "", strict=False)):
                    for each in (record, *_objects(record.get("@graph"))):
                        yield from (each, *_objects(each.get("mainEntity")), *_objects(each.get("review")))


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]


def _dates(page: HtmlElement, records: list[dict[str, Any]]) -> tuple[list[str], list[str]]:
    """The dates of publication and of change, as the page spells them, the most trusted first."""
    found: dict[str, str] = {}
    for record in records:
        for name in ("datePublished", "dateCreated", "dateModified"):
            if isinstance(record.get(name), str) and record.get("@type") not in _NOT_THE_PAGE:
                found.setdefault(name.lower(), record[name])
    for element in page.xpath("//meta | //*[@itemprop='datePublished'][not(ancestor::*[@itemprop])]"):
        for name in filter(None, map(element.get, ("property", "name", "itemprop", "http-equiv"))):
            if not element.xpath("ancestor::*[@itemprop='itemReviewed' or @itemprop='comment']"):
                found.setdefault(name.lower(), _value(element))
    published, changed = (
        [found[name] for name in names.split() if found.get(name)] for names in (_PUBLISHED, _CHANGED)
    )
    return published, changed


def _reviews(page: HtmlElement, records: list[dict[str, Any]]) -> Iterator[Review]:
    given = [
        (record.get("claimReviewed"), rating.get("alternateName") or rating.get("name") or _scale_end(rating))
        for record in records
        if "ClaimReview" in str(record.get("@type"))
        for rating in _objects(record.get("reviewRating"))
    ]
    for scope in page.xpath("//*[contains(@itemtype, 'schema.org/ClaimReview')][not(ancestor::aside)]"):
        claims = scope.xpath(".//*[@itemprop='claimReviewed']")
        ratings = scope.xpath(
            ".//*[@itemprop='reviewRating']//*[@itemprop='alternateName' or @itemprop='name']"
        )
        given += zip(map(_value, claims[:1]), map(_value, ratings), strict=False)
    for claim, rating in given:
        if isinstance(claim, str) and isinstance(rating, str) and claim.strip() and rating.strip():
            yield Review(one_line(unescape(claim)), one_line(unescape(rating)))


def _scale_end(rating: dict[str, Any]) -> str | None:
    """True or False for a rating that is only a number, if that is at either end of its scale."""
    worst, best = str(rating.get("worstRating", 1)), str(rating.get("bestRating", 5))
    return {worst: "False", best: "True"}.get(str(rating.get("ratingValue"))) if worst != best else None


def _value(element: HtmlElement) -> str:
    return element.get("content") or element.get("datetime") or element.text_content()
