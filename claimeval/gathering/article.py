"""Finds the article in a page of HTML. The only user of newspaper3k, which never gets a URL to download."""

import re
import threading
from collections.abc import Iterator
from typing import Any

import lxml.etree
import lxml.html
from newspaper.cleaners import DocumentCleaner
from newspaper.configuration import Configuration
from newspaper.extractors import ContentExtractor
from newspaper.outputformatters import OutputFormatter
from newspaper.parsers import Parser
from newspaper.text import WordStats

from claimeval.reading.language import language_of, stop_words, tokens

# Editing a tree and newspaper's scoring are quadratic in places. A page past any of these is read as it is.
MAX_SCORED_ELEMENTS = 15_000
MAX_SCORED_CHARACTERS = 300_000
MAX_SCORED_CHILDREN = 1_000

_FURNITURE = "head script style noscript template svg iframe nav aside footer figcaption button select"
_NEVER_ARTICLE = frozenset(_FURNITURE.split())
_INLINE = "abbr b cite code em font i mark q s small strong sub sup time u"
_BLOCKS = "blockquote br dd div dt h1 h2 h3 h4 h5 h6 li p pre section tr"
_EDGES = dict.fromkeys(_BLOCKS.split(), "\0") | {"td": " ", "th": " "}
_PUBLISHED = lxml.etree.XPath(
    "//meta[@property='article:published_time' or @itemprop='datePublished' or @name='date']/@content"
    " | //time[@itemprop='datePublished']/@datetime"
)
_MENUS = lxml.etree.XPath("//ul[.//a][not(.//text()[normalize-space()][not(ancestor::a)])]")
_ATTRIBUTE_TEST = re.compile(r"re:test\((@\w+), '(.*)', 'i'\)")
# newspaper keeps the tree that it is parsing in a class attribute.
_one_at_a_time = threading.Lock()


class _Parser(Parser):
    """newspaper's busiest steps, with the same results at a fraction of the cost."""

    @classmethod
    def xpath_re(cls, node: Any, expression: str) -> list[Any]:
        attribute, pattern = _ATTRIBUTE_TEST.findall(expression)[0]
        search = re.compile(pattern.lower()).search
        values = set(node.xpath(f"//{attribute}", smart_strings=False))
        found = {value for value in values if search(value.lower())}
        if not found:
            return []
        return [value.getparent() for value in node.xpath(f"//{attribute}") if value in found]

    @classmethod
    def getElementsByTag(cls, node: Any, tag: str) -> list[Any]:  # noqa: N802
        return list(node.iterdescendants(tag))

    @classmethod
    def getElementsByTags(cls, node: Any, tags: list[str]) -> list[Any]:  # noqa: N802
        return list(node.iterdescendants(tags))

    @classmethod
    def getText(cls, node: Any) -> str:  # noqa: N802
        return " ".join(" ".join(node.itertext()).split())

    @classmethod
    def previousSiblings(cls, node: Any) -> Iterator[Any]:  # noqa: N802
        yield from node.itersiblings(preceding=True)


class _StopWords:
    """Stop words mark running text. newspaper's counter loads NLTK for Arabic, and knows few languages."""

    def __init__(self, language: str) -> None:
        self._words = stop_words(language)

    def get_stopword_count(self, content: str) -> WordStats:
        counted = WordStats()
        counted.set_stopword_count(sum(map(self._words.__contains__, tokens(content))))
        return counted


class _Configuration(Configuration):
    get_parser = staticmethod(lambda: _Parser)
    get_stopwords_class = staticmethod(lambda _: _StopWords)


def read_article(html: str) -> tuple[str, str, list[str]]:
    """The page's title, its date of publication as the page spells it, and the article's paragraphs."""
    with _one_at_a_time:
        parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
        page = lxml.html.document_fromstring(html.encode(), parser)
        title, published = page.findtext(".//title") or "", next(iter(_PUBLISHED(page)), "")
        return title, str(published), _blocks(page) if _too_large(page) else _paragraphs(page)


def _too_large(page: Any) -> bool:
    code = sum(len(element.text or "") for element in page.iter("script", "style"))
    return bool(
        page.xpath("count(//*)") > MAX_SCORED_ELEMENTS
        or page.xpath("string-length(/)") - code > MAX_SCORED_CHARACTERS
    )


def _paragraphs(page: Any) -> list[str]:
    lxml.etree.strip_elements(page, *_NEVER_ARTICLE, with_tail=False)
    for menu in _MENUS(page):
        menu.drop_tree()
    lxml.etree.strip_tags(page, *_INLINE.split())
    blocks = _blocks(page)
    if page.xpath(f"boolean(//*/*[{MAX_SCORED_CHILDREN + 1}])"):
        return blocks
    # Not the language that the page declares: templates say English, whatever they hold.
    language = language_of(max(blocks, key=len, default=""))
    # newspaper finds nothing in a list, a table or a page of a few short lines.
    return _article(page, language) or blocks


def _blocks(page: Any) -> list[str]:
    """All of the page's text, split where a browser starts a new line."""
    pieces = []
    walk = lxml.etree.iterwalk(page, events=("start", "end"))
    for event, element in walk:
        if event == "start" and element.tag in _NEVER_ARTICLE:
            walk.skip_subtree()
            continue
        text = element.text if event == "start" else element.tail
        pieces += [_EDGES.get(element.tag, ""), text or ""]
    return [block for block in "".join(pieces).split("\0") if block.strip()]


def _article(page: Any, language: str) -> list[str]:
    configuration = _Configuration()
    configuration.language = language
    extractor = ContentExtractor(configuration)
    best = extractor.calculate_best_node(DocumentCleaner(configuration).clean(page))
    if best is None:
        return []
    text, _ = OutputFormatter(configuration).get_formatted(extractor.post_cleanup(best))
    return [paragraph for paragraph in text.split("\n\n") if paragraph]
