"""Removes from a tree of HTML what the page does not say: hidden text, struck text and readers' comments."""

import re
from collections.abc import Iterator

import lxml.etree
from lxml.html import HtmlElement

_NOT_TEXT = (
    "head script style noscript template svg iframe object video audio canvas select textarea datalist rt rp "
    "annotation s del strike"
)
_INVISIBLE = re.compile(
    r"(?<![\w-])(?:display:none|visibility:(?:hidden|collapse)|(?:opacity|font-size):0(?:\.0+)?[a-z%]*(?:[;!]|$)"
    r"|font-size:[12]px|color:transparent|(?:left|top|text-indent|margin-left):-\d{4}|clip:rect\([01]"
    r"|text-decoration[\w-]*:[^;]*line-through)"
)
_COLLAPSED = re.compile(r"(?<![\w-])(?:max-)?(?:height|width):[01](?:px)?(?:[;!]|$)")
_COLOUR = re.compile(r"(?<![\w-])(color|background)(?:-color)?:([^;!]+)")
_WHITE = ("white", "#fff", "#ffffff", "rgb(255,255,255)")
_HIDING_CLASSES = frozenset(
    [
        "hidden",
        "hide",
        "d-none",
        "is-hidden",
        "invisible",
        "sr-only",
        "visually-hidden",
        "visuallyhidden",
        "screen-reader-text",
        "line-through",
        "strike",
        "strikethrough",
    ]
)
# Words that stand inside a paragraph's markup, but are shown apart from it.
_INSET = re.compile(r"(?i)caption|credit\b|copyright|rollover-block|tooltip-?(?:text|content)|mw-editsection")
_SHOWN_ON_WIDE_SCREENS = re.compile(
    r"\b(?:(?:sm|md|lg|xl):|d-(?:sm|md|lg|xl)-)(?:block|flex|grid|inline|table)"
)
_CSS_PIECE = re.compile(r"([^{}]*)([{}]|$)")
_SIMPLE_SELECTOR = re.compile(r"\s*(?:div|p|span|section)?([.#][\w-]+)\s*")

_COMMENTS = re.compile(
    r"(?<![a-z])(?:(?:user|reader|fb)?comments?(?:list|s?area|box|body|text)?|repl(?:y|ies)|respond|disqus|dsq"
    r"|livefyre|commento|isso|ugc|guestbook|talkback|kommentare|commentaires?|comentarios?|commenti|reacties"
    r"|(?:user|reader|visitor)s?[-_](?:post|content|review|response|reaction|view|message)s?)(?![a-z])"
)
# Such a class describes the article, as in "has-comments".
_STATE = re.compile(r"^(?:has|no|with|is|tag|category|tone|type|section)[-_]|[-_](?:open|closed|enabled|on)$")
# A paper has a discussion too, so these need a sign of readers as well.
_MAYBE_COMMENTS = re.compile(r"discussion|responses|reactions|thread|forum|feedback|community|conversation")
_READER = re.compile(r"user|avatar|author|poster|\bpost\b|message|\bresponse\b")
_REPLY = re.compile(r"(?i)\W*(?:reply|antworten|répondre|responder|rispondi|ответить|رد)\W*")
_COMMENTS_HEADING = re.compile(
    r"(?i)\W*(?:(?:\d+|one|no|all|top|latest|your|(?:reader|user|visitor)[s'’]*) )*(?:comments?|replies|kommentare"
    r"|commentaires|comentarios|comentários|commenti|reacties|комментарии|(?:ال)?تعليقات)\W*\d*\W*"
    r"|(?:\d+|one) (?:comments?|responses?|thoughts?|replies|reply)(?: (?:on|to) .*)?"
    r"|(?:have your say|join the (?:discussion|conversation|debate)|(?:leave|add|post) a (?:comment|reply)"
    r"|(?:what|from) (?:our )?readers(?: (?:say|said|think|are saying))?|your (?:views|say|thoughts)"
    r"|reader[s'’]* (?:say|write|respond|responses|reactions|views|reviews|letters|discussion)"
    r"|(?:discussion|responses)(?= \(\d))\W*\d*\W*"
)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_HOLDS_ARTICLE = lxml.etree.XPath(
    "boolean(descendant-or-self::*[self::h1 or self::main or @itemprop='articleBody'])"
)


def names_of(element: HtmlElement) -> str:
    """Its classes, id and role, in lower case, with "readerComments" as "reader-comments"."""
    names = " ".join(filter(None, map(element.get, ("class", "id", "role", "itemprop"))))
    return names if names.islower() else _WORD_START.sub("-", names).lower()


def remove_unsaid(page: HtmlElement) -> None:
    sheet = " ".join(style.text or "" for style in page.iter("style") if style.get("media") != "print")
    on_white = not page.xpath("//link[@rel='stylesheet'] | //@bgcolor | //@style[contains(., 'background')]")
    on_white = on_white and "background" not in sheet
    hiding = _hiding_selectors(sheet, on_white)
    lxml.etree.strip_elements(page, *_NOT_TEXT.split(), with_tail=False)
    remove(page, [each for each in page.xpath("body//*[@*]") if _is_hidden(each, hiding, on_white)])
    remove(page, list(_comments(page)))


def remove(page: HtmlElement, elements: list[HtmlElement]) -> None:
    for element in elements:
        element.tag = "template"
    lxml.etree.strip_elements(page, "template", with_tail=False)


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
    hidden = (
        element.get("hidden") not in (None, "until-found")
        or (element.get("aria-hidden") == "true" and len(element.text_content().strip()) > 1)
        or (element.tag == "span" and _INSET.search(classes))
        or (style and _hides(style, on_white))
        or (not _HIDING_CLASSES.isdisjoint(classes.split()) and not _SHOWN_ON_WIDE_SCREENS.search(classes))
        or (hiding and not hiding.isdisjoint([f"#{element.get('id')}", *(f".{c}" for c in classes.split())]))
    )
    # Some sites hide the whole page until their scripts have run.
    return bool(hidden) and (element.tag == "h1" or not _is_whole_page(element))


def _is_whole_page(element: HtmlElement) -> bool:
    if not _HOLDS_ARTICLE(element):
        return False
    return not element.xpath(
        "boolean((preceding::* | following::*)[self::h1 or self::main or self::article])"
    )


def _comments(page: HtmlElement) -> Iterator[HtmlElement]:
    for element in page.xpath("body//*[@class or @id or @role or @itemprop or @itemtype]"):
        if _is_named_as_comments(element) and not _HOLDS_ARTICLE(element):
            yield element
    for link in page.iter("a", "button"):
        if _REPLY.fullmatch(link.text or ""):
            around = next(
                (each for each in link.iterancestors() if len(each.text_content().split()) > 8), page
            )
            if around.tag not in ("html", "body") and not _HOLDS_ARTICLE(around):
                yield around
    for heading in page.iter(*_HEADINGS[1:]):
        if _COMMENTS_HEADING.fullmatch(" ".join(heading.text_content().split())[:200]):
            yield from _section(heading)


def _is_named_as_comments(element: HtmlElement) -> bool:
    names = names_of(element)
    if element.get("itemtype", "").endswith(("/Comment", "/UserComments")):
        return True
    if _COMMENTS.search(names):
        return any(_COMMENTS.search(name) and not _STATE.search(name) for name in names.split())
    return bool(_MAYBE_COMMENTS.search(names)) and any(
        _READER.search(names_of(inner)) for inner in element.iterdescendants()
    )


def _section(heading: HtmlElement) -> Iterator[HtmlElement]:
    """A heading and what stands under it. A count of comments above the article has nothing under it."""
    start = heading
    while start.getnext() is None and start.getparent().tag in ("header", "div"):
        start = start.getparent()
    if not start.xpath("boolean(preceding::p)"):
        return
    yield heading
    for sibling in start.itersiblings():
        if (sibling.tag in _HEADINGS and sibling.tag <= heading.tag) or _HOLDS_ARTICLE(sibling):
            return
        if sibling.tag != "footer":
            yield sibling
