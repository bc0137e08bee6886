"""Finds a page's article among its menus and advertisements, with newspaper3k, which never gets a URL."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache
from typing import Any

import lxml.etree
from lxml.html import HtmlElement
from newspaper.configuration import Configuration
from newspaper.extractors import ContentExtractor
from newspaper.parsers import Parser
from newspaper.text import WordStats

from claimeval.reading.documents.document import UnreadableError
from claimeval.reading.documents.hidden import names_of
from claimeval.reading.documents.markup import RATING, TOO_DEEP, Line
from claimeval.reading.documents.walls import is_request
from claimeval.reading.language import language_of, stop_words, tokens

# newspaper's scoring is quadratic in places, so it sees only the longest lines of a huge page.
MAX_SCORED_LINES = 500
MAX_ANCESTORS = 3_000_000
PROSE_CHARACTERS = 80
ARTICLE_BONUS = 100
MOST_LINKED = 0.6
LEAST_UNNAMED_SHARE = 0.4

_CLUTTER_TAGS = frozenset(["nav", "aside", "footer", "button", "dialog", "figcaption", "address"])
_BOXES = ("li", "article", "div", "aside")
_TITLED = frozenset(["h1", "h2", "h3", "h4", "h5", "h6", "section"])
_CLUTTER_NAME = re.compile(
    r"(?<![a-z])(?:nav|navbar|navigation|menu|breadcrumbs?|sidebar|rail|footer|contentinfo|complementary"
    r"|masthead"
    r"|share|sharing|sharedaddy|social|related|relatedposts|recommended|recirc\w*|popular|trending|teasers?"
    r"|read-?(?:more|next)|more-(?:stories|from|on)|promo|newsletter|subscribe|subscription|signup|login"
    r"|donate"
    r"|ads?|advert\w*|sponsor\w*|outbrain|taboola|cookies?|consent|gdpr|modal|popup|dialog|paywall"
    r"|byline|author|bio|meta|date|timestamp|tags|caption|credits?|copyright|gallery|slideshow|carousel"
    r"|toolbar|tools|pagination|pager|cta)(?![a-z])"
)
_STATE = re.compile(r"(?<!\S)(?:(?:has|no|with|is|tag|category)[-_]|\S*embed)\S*")
_NOTICE_NAME = re.compile(r"correction|retract|editors?[-_]?note|satire|verdict|ruling|(?<![a-z])rating")
_NOTICE = re.compile(
    r"(?i)^\W*(?:corrections?|clarification|retraction|retracted|erratum|editor[’']?s[’']? note"
    r"|note from the editor"
    r"|(?:our )?(?:verdict|rating|ruling)|korrektur|rectificatif|corrección|تصحيح)\b(?:[^.:]{0,30}[:—–]|\.|$)"
    r"|^\W*updated?\b[^.:]{0,30}: \D{30}"
    r"|\b(?:is|are|was)\b[^.]{0,30}\b(?:satir\w+|parody|fictional|fictitious|works? of fiction|april fool)"
    r"|\b(?:satir\w+|parody) (?:news|web|site|publication)|entertainment purposes only|^\W*satire\b"
    r"|\b(?:this|the) (?:article|story|paper|post|study|report) (?:has been|was) (?:retracted|withdrawn"
    r"|corrected)"
    r"|\b(?:earlier|previous|original) version of this"
    r"|\b(?:this (?:article|story|site|website)|our (?:stories|articles)"
    r"|everything (?:here|on this))\b[^.]{0,60}"
    r"\b(?:made.up|invented|fiction|spoof|a joke|a hoax|untrue|false|not (?:true|real)|wrong|humou?r)"
)
_RATING = re.compile(
    r"(?i)\b(?:true|false|fake|hoax|misleading|(?:in)?correct|(?:in)?accurate|unproven|satire)\b"
)
_LABEL = re.compile(
    r"(?i)\W*(?:advert(?:isement)?s?|sponsored(?: content)?|anzeige|publicidad|share(?: this\b.{0,12})?"
    r"|loading"
    r"|(?:story|article) continues.*|continue reading.*|(?:read|see) (?:more|also|next)\b.*"
    r"|related\b.{0,12}(?::.*)?"
    r"|©.*|(?:photo|image)(?: credit)?:.*|(?:click here|sign up|follow us|subscribe to)\b.*"
    r"|https?://\S+|follow .{0,40} on (?:twitter|facebook|instagram)\b.*"
    r"|.*\b(?:your inbox|our newsletters?)\b.*)\W*"
)


def article_of(lines: list[Line]) -> list[Line]:
    """The article's lines, with its headline and with any correction or notice elsewhere on the page."""
    paths = _Paths()
    # A page's rating may link to its meaning, while a menu has all the ratings.
    ratings = [line for line in lines if line.linked and RATING.fullmatch(line.block.text)]
    if len(ratings) == 1:
        lines = [replace(line, linked=0) if line is ratings[0] else line for line in lines]
    text = [line for line in lines if not _is_navigation(line)]
    core = _core(text, paths)
    inside = set(paths[core]) if core is not None else set()
    is_clutter = cache(lambda element: element not in inside and _is_clutter(element))
    own = [line for line in lines if not any(map(is_clutter, paths[line.element]))]
    scope = _widened(core, own, paths) if core is not None else None
    article = [line for line in own if scope is None or scope in paths[line.element]]
    kept = set(_without_links(article))
    kept.update(_headline(lines, kept), _notices(text, paths))
    return [line for line in lines if line in kept]


class _Paths(dict[HtmlElement, tuple[HtmlElement, ...]]):
    """Each element with its ancestors, the innermost first."""

    _length = 0

    def __missing__(self, element: HtmlElement) -> tuple[HtmlElement, ...]:
        self[element] = (element, *element.iterancestors())
        self._length += len(self[element])
        if self._length > MAX_ANCESTORS:
            raise UnreadableError(TOO_DEEP)
        return self[element]


def _is_clutter(element: HtmlElement) -> bool:
    """Whether its tag or its names mark it as a menu, an advertisement, a byline or the like."""
    if element.tag in ("html", "body"):
        return False
    if element.tag == "figcaption":
        return element.getparent().find(".//table") is None
    if element.tag in _CLUTTER_TAGS and not _is_note(element):
        return True
    # The id of a heading or a section is often made from its words.
    names = element.get("class", "").lower() if element.tag in _TITLED else names_of(element)
    return bool(_CLUTTER_NAME.search(_STATE.sub("", names)))


def _is_note(element: HtmlElement) -> bool:
    """Whether it is an aside or a footer of the article itself, with no link and no quotation."""
    if element.tag not in ("aside", "footer") or element.getparent().tag not in ("article", "main"):
        return False
    return element.find(".//a") is None and element.find(".//blockquote") is None


def _is_navigation(line: Line) -> bool:
    text = line.block.text
    return line.linked > MOST_LINKED or (len(text) < 200 and bool(_LABEL.fullmatch(text)))


class _Parser(Parser):
    """A quicker parser for newspaper, which here sees only a tree of bare paragraphs."""

    getText = staticmethod(lambda node: node.text)  # noqa: N815
    getElementsByTag = staticmethod(lambda node, tag: list(node.iterdescendants(tag)))  # noqa: N815
    previousSiblings = staticmethod(lambda node: node.itersiblings(preceding=True))  # noqa: N815


class _StopWords:
    """Counts stop words for newspaper, whose own counter knows few languages and loads NLTK for Arabic."""

    def __init__(self, language: str) -> None:
        self._words = stop_words(language)

    def get_stopword_count(self, content: str) -> WordStats:
        counted = WordStats()
        counted.set_stopword_count(sum(map(self._words.__contains__, tokens(content))))
        return counted


class _Configuration(Configuration):
    get_parser = staticmethod(lambda: _Parser)
    get_stopwords_class = staticmethod(lambda _: _StopWords)


def _core(lines: list[Line], paths: _Paths) -> HtmlElement | None:
    """The element with the most running text, which newspaper finds in an outline of the page."""
    prose = _likely_prose(lines, paths)
    longest = sorted(prose, key=lambda line: -len(line.block.text))[:MAX_SCORED_LINES]
    copies: dict[HtmlElement, Any] = {}
    root = lxml.etree.Element("div")
    for line in filter(set(longest).__contains__, prose):
        parent, is_paragraph = root, line.element.tag in ("p", "li") or len(line.element) == 0
        for element in reversed(paths[line.element][is_paragraph:]):
            if element not in copies:
                copies[element] = lxml.etree.SubElement(parent, "div")
            parent = copies[element]
        lxml.etree.SubElement(parent, "p").text = re.sub("[\ufffe\uffff]", "", line.block.text[:2000])
    configuration = _Configuration()
    # Not the language that the page declares: templates say English, whatever they hold.
    configuration.language = language_of(" ".join(line.block.text[:100] for line in longest[:5]))
    best = ContentExtractor(configuration).calculate_best_node(root)
    return next((element for element, copy in copies.items() if copy is best), None)


def _likely_prose(lines: list[Line], paths: _Paths) -> list[Line]:
    """The lines that may be the article's.

    A class such as "sidebar" rules a line out only if enough is left, since the article may have one too.
    """
    prose = [line for line in lines if len(line.block.text) > 20 and not is_request(line.block.text)]
    untagged = [line for line in prose if _CLUTTER_TAGS.isdisjoint(each.tag for each in paths[line.element])]
    is_clutter = cache(_is_clutter)
    unnamed = [line for line in untagged if not any(map(is_clutter, paths[line.element][:2]))]
    kept, whole = (sum(len(line.block.text) for line in part) for part in (unnamed, untagged))
    return unnamed if kept > LEAST_UNNAMED_SHARE * whole else untagged or prose


def _widened(core: HtmlElement, lines: list[Line], paths: _Paths) -> HtmlElement:
    """The core's ancestor that adds the most text and the least clutter. An article may be in parts."""
    ancestors = set(paths[core])
    gains: dict[HtmlElement, float] = defaultdict(float)
    for line in lines:
        gains[next(each for each in paths[line.element] if each in ancestors)] += _gain(line)
    best, most, total = core, 0.0, 0.0
    for element in paths[core][1:]:
        total += gains[element] + ARTICLE_BONUS * (element.tag == "article")
        if total >= most:
            best, most = element, total
    return best


def _gain(line: Line) -> float:
    """What a line adds to an article, in characters of prose. It is negative for clutter."""
    length = len(line.block.text)
    if line.linked > MOST_LINKED or is_request(line.block.text):
        return -2 * length - 20
    if line.block.kind in ("heading", "row", "caption") or _is_navigation(line):
        return 0
    if length >= PROSE_CHARACTERS or line.block.text[-1] in ".!?。":
        return length * (1 - 2 * line.linked)
    return 0 if line.block.kind == "item" else -5


def _without_links(lines: list[Line]) -> list[Line]:
    """The lines without those that only link to other pages, and without the headings over such links."""
    kept: list[Line] = []
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        in_sentence = line.block.kind == "paragraph" and line.linked < 0.9 and line.block.text[-1] == "."
        over_links = (
            line.block.level > 1 and line.block.kind == "heading" and following and following.linked > 0.9
        )
        if (in_sentence and line.linked > MOST_LINKED) or not (_is_navigation(line) or over_links):
            kept.append(line)
    return kept


def _headline(lines: list[Line], kept: set[Line]) -> list[Line]:
    """The last h1 that stands before the article's text."""
    found: list[Line] = []
    for line in lines:
        if (
            line.block.kind == "heading"
            and line.block.level == 1
            and (line.linked < 1 or len(line.block.text) > 30)
        ):
            found = [line]
        elif line in kept and len(line.block.text) >= PROSE_CHARACTERS:
            break
    return found


def _notices(lines: list[Line], paths: _Paths) -> list[Line]:
    """Corrections, ratings and notices of satire, which often stand in a box or in the footer."""
    is_named = cache(lambda element: bool(_NOTICE_NAME.search(_STATE.sub("", names_of(element)))))
    found: list[Line] = []
    label = None
    for line in lines:
        text, near = line.block.text, paths[line.element][:3]
        named = any(map(is_named, near)) and (len(text) > 40 or _RATING.search(text))
        if label and label.element.getparent() in near:
            found += [label, line]
        elif named or _NOTICE.search(text[:400]):
            if len(text) < 20 and not _RATING.search(text):
                label = line
                continue
            found.append(line)
        label = None
    is_teaser = cache(_is_teaser)
    boxes = (
        next((each for each in paths[line.element][:3] if each.tag in _BOXES), line.element) for line in found
    )
    return [line for line, box in zip(found, boxes, strict=True) if not is_teaser(box)]


def _is_teaser(box: HtmlElement) -> bool:
    """Whether the box has a linked headline, so that a rating in it belongs to that other page."""
    links = box.iter("a") if box.find(".//h1") is None and box.tag != "footer" else ()
    return any(len(link.text_content().split()) > 4 and not (link.tail or "").strip() for link in links)
