"""Removes from a tree of HTML what the page does not say: hidden text, struck text and readers' comments."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

import lxml.etree
from lxml.html import HtmlElement

from claimeval.reading.language import word_set

MAX_COMMENT_SECTIONS = 20

_NOT_TEXT = word_set(
    "head script style noscript template svg iframe object video audio canvas select textarea datalist rt rp "
    "annotation s del strike"
)
_INVISIBLE = re.compile(
    r"(?<![\w-])(?:display:none|visibility:(?:hidden|collapse)"
    r"|(?:opacity|font-size):0(?:\.0+)?[a-z%]*(?:[;!]|$)"
    r"|font-size:[12]px|color:transparent|(?:left|top|text-indent|margin-left):-\d{4}|clip:rect\([01]"
    r"|text-decoration[\w-]*:[^;]*line-through)"
)
_COLLAPSED = re.compile(r"(?<![\w-])(?:max-)?(?:height|width):[01](?:px)?(?:[;!]|$)")
_COLOUR = re.compile(r"(?<![\w-])(color|background)(?:-color)?:([^;!]+)")
_WHITE = ("white", "#fff", "#ffffff", "rgb(255,255,255)")
_UNDISPLAYED_CLASSES = word_set("hidden hide d-none is-hidden")
_HIDING_CLASSES = _UNDISPLAYED_CLASSES | word_set(
    "invisible sr-only visually-hidden visuallyhidden screen-reader-text line-through strike strikethrough"
)
# Words that stand inside a paragraph's markup, but are shown apart from it.
_INSET = re.compile(r"(?i)caption|credit\b|copyright|rollover-block|tooltip-?(?:text|content)|mw-editsection")
_SHOWN_ON_WIDE_SCREENS = re.compile(
    r"\b(?:(?:sm|md|lg|xl):|d-(?:sm|md|lg|xl)-)(?:block|flex|grid|inline|table)"
)
_CSS_PIECE = re.compile(r"([^{}]*)([{}]|$)")
_SIMPLE_SELECTOR = re.compile(r"\s*(?:div|p|span|section)?([.#][\w-]+)\s*")

_COMMENTS = re.compile(
    r"(?<![a-z])(?:(?:user|reader|fb)?comments?(?:list|s?area|box|body|text)?|repl(?:y|ies)|respond|disqus"
    r"|dsq"
    r"|livefyre|commento|isso|ugc|guestbook|talkback|kommentare|commentaires?|comentarios?|commenti|reacties"
    r"|(?:user|reader|visitor)s?[-_](?:post|content|review|response|reaction|view|message)s?)(?![a-z])"
)
# Such a class describes the article, as in "has-comments".
_STATE = re.compile(r"^(?:has|no|with|is|tag|category|tone|type|section)[-_]|[-_](?:open|closed|enabled|on)$")
# A paper has a discussion too, so these need a sign of readers as well.
_MAYBE_COMMENTS = re.compile(r"discussion|responses|reactions|thread|forum|feedback|community|conversation")
_READER = re.compile(r"user|avatar|author|poster|\bpost\b|message|\bresponse\b")
_REPLY = re.compile(r"(?i)\W*(?:reply|antworten|répondre|responder|rispondi|ответить|رد)\W*")
_SIGNED = re.compile(
    r"\s*(?:\S+ (?:\S+ )?(?:says|said|wrote|writes|commented):|[a-z_]+\d{1,4}|[a-z]+_\w+)\s*"
)
_COMMENTS_HEADING = re.compile(
    r"(?i)\W*(?:(?:\d+|one|no|all|top|latest|your|(?:reader|user|visitor)[s'’]*) )*(?:comments?|replies"
    r"|kommentare"
    r"|commentaires|comentarios|comentários|commenti|reacties|комментарии|(?:ال)?تعليقات)\W*\d*\W*"
    r"|(?:\d+|one) (?:comments?|responses?|thoughts?|replies|reply)(?: (?:on|to) .*)?"
    r"|(?:have your say|join the (?:discussion|conversation|debate)|(?:leave|add|post) a (?:comment|reply)"
    r"|(?:what|from) (?:our )?readers(?: (?:say|said|think|are saying))?|your (?:views|say|thoughts)"
    r"|reader[s'’]* (?:say|write|respond|responses|reactions|views|reviews|letters|discussion)"
    r"|(?:discussion|responses)(?= \(\d))\W*\d*\W*"
)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_BY_READERS = re.compile(r"(?i)\d|reader|user|visitor|your")


def names_of(element: HtmlElement) -> str:
    """Its classes, id and role, in lower case, with "readerComments" as "reader-comments"."""
    names = " ".join(filter(None, map(element.get, ("class", "id", "role", "itemprop"))))
    return names if names.islower() else _WORD_START.sub("-", names).lower()


def remove_unsaid(page: HtmlElement, is_web_page: bool = True) -> None:
    """Remove hidden text, struck text and readers' comments, in place.

    In a report or a letter, unlike a web page, a bare heading "Comments" stands over the writer's own words.
    """
    sheet = " ".join(style.text or "" for style in page.iter("style") if style.get("media") != "print")
    on_white = not page.xpath("//link[@rel='stylesheet'] | //@bgcolor | //@style[contains(., 'background')]")
    on_white = on_white and "background" not in sheet
    hiding = _hiding_selectors(sheet, on_white)
    lxml.etree.strip_elements(page, *_NOT_TEXT, with_tail=False)
    whole = _whole_page(page)
    hidden = (each for each in page.xpath("body//*[@*]") if _is_hidden(each, hiding, on_white))
    remove(page, [each for each in hidden if each.tag == "h1" or each not in whole])
    remove(page, list(_comments(page, is_web_page)))


def remove(page: HtmlElement, elements: list[HtmlElement]) -> None:
    """A table's cell that takes up room is only emptied, so that the next ones stay in their columns."""
    for element in elements:
        if element.tag in ("td", "th") and _takes_room(element):
            element.text, element[:] = None, []
        else:
            element.tag = "template"
    lxml.etree.strip_elements(page, "template", with_tail=False)


def _takes_room(cell: HtmlElement) -> bool:
    undisplayed = "hidden" in cell.attrib or re.search(r"(?i)display\s*:\s*none", cell.get("style", ""))
    return not undisplayed and _UNDISPLAYED_CLASSES.isdisjoint(cell.classes)


def _whole_page(page: HtmlElement) -> set[HtmlElement]:
    """The elements around all of the content, which some sites hide until their scripts have run."""
    parts = page.xpath("//h1 | //main | //article")
    around = ({part, *part.iterancestors()} for part in (parts[0], parts[-1])) if parts else [set()]
    return _article_holders(page).intersection(*around)


def _hides(style: str, on_white: bool) -> bool:
    style = "".join(style.lower().split())
    if _INVISIBLE.search(style) or ("overflow:hidden" in style and _COLLAPSED.search(style)):
        return True
    colours = {name: "white" if value in _WHITE else value for name, value in _COLOUR.findall(style)}
    ground = colours.get("background", "white" if on_white else None)
    return ground not in (None, "inherit", "initial", "unset") and colours.get("color") == ground


def _hiding_selectors(sheet: str, on_white: bool) -> set[str]:
    """The classes and ids that the page's own style sheet hides at every size of screen."""
    hiding: set[str] = set()
    shown: set[str] = set()
    opened: list[str] = []
    for text, brace in _CSS_PIECE.findall(sheet):
        if brace == "{":
            opened.append(text.rpartition("*/")[2])
        elif opened:
            simple = {found[1] for found in map(_SIMPLE_SELECTOR.fullmatch, opened.pop().split(",")) if found}
            if simple and _hides(text, on_white):
                hiding |= set() if opened else simple
            elif "display" in text:
                shown |= simple
    return hiding - shown


def _is_hidden(element: HtmlElement, hiding: set[str], on_white: bool) -> bool:
    classes, style = element.get("class", ""), element.get("style")
    if element.tag == "font":
        style = f"color:{element.get('color')};{style}"
    return bool(
        element.get("hidden") not in (None, "until-found")
        or (element.get("aria-hidden") == "true" and len(element.text_content().strip()) > 1)
        or (element.tag == "span" and _INSET.search(classes))
        or (style and _hides(style, on_white))
        or (not _HIDING_CLASSES.isdisjoint(classes.split()) and not _SHOWN_ON_WIDE_SCREENS.search(classes))
        or (hiding and not hiding.isdisjoint([f"#{element.get('id')}", *(f".{c}" for c in classes.split())]))
    )


def _article_holders(page: HtmlElement) -> set[HtmlElement]:
    """The headline, the article's body and all their ancestors, none of which can be a comment."""
    parts = page.xpath("(//h1 | //main | //*[@itemprop='articleBody'])[position() < 20]")
    return {page, *page.iter("body"), *parts, *(each for part in parts for each in part.iterancestors())}


def _comments(page: HtmlElement, is_web_page: bool) -> Iterator[HtmlElement]:
    holders = _article_holders(page)
    for element in page.xpath("body//*[@class or @id or @role or @itemprop or @itemtype]"):
        if element not in holders and _is_named_as_comments(element):
            yield element
    # A post has a link to reply to it or, under an article, a reader's name.
    after = page.xpath("(//article)[1]/following::*[not(*)]")
    marks = [each for each in after if _SIGNED.fullmatch(each.text or "")]
    marks += [link for link in page.iter("a", "button") if _REPLY.fullmatch(link.text or "")]
    has_text = cache(lambda element: len(element.text_content().split()) > 8)
    posts = (next(filter(has_text, mark.iterancestors()), page) for mark in marks)
    yield from (post for post in posts if post not in holders)
    titles = ((each, " ".join(each.text_content().split())[:200]) for each in page.iter(*_HEADINGS[1:]))
    headings = (
        each
        for each, text in titles
        if _COMMENTS_HEADING.fullmatch(text) and (is_web_page or _BY_READERS.search(text))
    )
    for heading in islice(headings, MAX_COMMENT_SECTIONS):
        yield from _section(heading, holders)


def _is_named_as_comments(element: HtmlElement) -> bool:
    names = names_of(element)
    if element.get("itemtype", "").endswith(("/Comment", "/UserComments")):
        return True
    if _COMMENTS.search(names):
        return any(_COMMENTS.search(name) and not _STATE.search(name) for name in names.split())
    return bool(_MAYBE_COMMENTS.search(names)) and any(
        _READER.search(names_of(inner)) for inner in element.iterdescendants()
    )


def _section(heading: HtmlElement, holders: set[HtmlElement]) -> Iterator[HtmlElement]:
    """A heading and what stands under it, unless it is a count of comments above the article."""
    start = heading
    while start.getnext() is None and start.getparent().tag in ("header", "div"):
        start = start.getparent()
    if not start.xpath("boolean(preceding::p)"):
        return
    yield heading
    for sibling in start.itersiblings():
        if (sibling.tag in _HEADINGS and sibling.tag <= heading.tag) or sibling in holders:
            return
        if sibling.tag != "footer":
            yield sibling
