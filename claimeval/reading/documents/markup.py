"""Splits a tree of HTML into blocks, where a browser starts a new line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

import lxml.etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from claimeval.reading.documents.document import Block, Kind, UnreadableError, one_line
from claimeval.reading.documents.hidden import remove, remove_unsaid
from claimeval.reading.documents.tables import guess_headers, has_figure, table_blocks
from claimeval.reading.language import word_set

MAX_ELEMENTS = 200_000
MAX_CHARACTERS = 20_000_000
MAX_TABLE_COLUMNS = 100
TOO_DEEP = "the page's elements are nested too deeply"

_OF_HEAD = word_set("base link meta noscript script style template title")
_BLOCKS = word_set(
    "address article aside blockquote body br button caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary "
    "table td th tr ul"
)
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_EXPONENT = re.compile(r"[-−–+]?(?:\d+(?:\.\d+)?|[nx])")
# A short number, a unit or a symbol. After anything else, a raised number is a footnote's mark.
_BASE = re.compile(
    r"(?:(?<![\d,.])\d{1,3}(?:\.\d+)?|(?<![^\W\d])(?:[kcmdnµμ]?m|ft|mi|yd|mc|kg|ml|mL|[^\W\d]))$"
)
_PRICE = re.compile(r"[$€£]\d+$")
_FOOTNOTE = re.compile(r"\[.*\]|[\d\W]*|[a-c]")
RATING = re.compile(
    r"(?i)(?:(?:rated|rating|verdict):? )?(?:(?:mostly|half|partly)[ -])?(?:true|false|misleading"
    r"|pants.on.fire)!?"
)
_IS_LAYOUT = lxml.etree.XPath(
    "boolean(@role='presentation' or .//table or .//h1 or .//h2 or .//td[p[3] or br[4]]"
    " or .//td[string-length(normalize-space()) > 600] or not(.//tr[*[2]]))"
)


@dataclass(frozen=True, eq=False)
class Line:
    """A block, with where it stands in the page."""

    block: Block
    element: HtmlElement
    """The innermost block element around it."""
    linked: float
    """The share of its text that is in links."""


def parse(html: str) -> HtmlElement:
    # The parser stops at its limit on nesting, which huge_tree raises from 256 to 2,048.
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = document_fromstring(html.encode(errors="replace") + b"<p>", parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise UnreadableError(TOO_DEEP)
    if page.xpath("count(//*)") > MAX_ELEMENTS:
        raise UnreadableError(f"the page has more than {MAX_ELEMENTS:,} elements")
    # Where a page leaves out <body>, as it may, the parser keeps HTML5's newer elements in the head.
    if misplaced := [element for element in page.iterfind("head/*") if element.tag not in _OF_HEAD]:
        body = page.find("body")
        (lxml.etree.SubElement(page, "body") if body is None else body)[:0] = misplaced
    _write_implied_signs(page)
    return page


def _write_implied_signs(page: HtmlElement) -> None:
    """Put into the text what a browser only draws: quotation marks, and MathML's powers and fractions."""
    for element in page.iter("q", "msup", "mfrac"):
        if element.tag == "q":
            element.text, element.tail = f"“{element.text or ''}", f"”{element.tail or ''}"
        elif len(element):
            element[0].tail = "^" if element.tag == "msup" else "/"


def blocks_of(html: str, without: str = "//template") -> tuple[Block, ...]:
    """The blocks of HTML that has no menus around its text. `without` is an XPath of what to leave out."""
    page = parse(html if "<body" in html.lower() else f"<body>{html}")
    remove(page, page.xpath(without))
    remove_unsaid(page, is_web_page=False)
    return tuple(line.block for line in lines_of(page))


def lines_of(page: HtmlElement) -> list[Line]:
    splitter = _Splitter(page)
    walk = lxml.etree.iterwalk(page, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            splitter.leave(element)
        elif not splitter.enter(element):
            walk.skip_subtree()
    return splitter.lines


class _Splitter:
    """Collects a page's lines while `lines_of` walks its elements."""

    def __init__(self, page: HtmlElement) -> None:
        self.lines: list[Line] = []
        self._open: list[tuple[HtmlElement, Kind, int]] = [(page, "paragraph", 0)]
        self._pieces: list[str] = []
        self._links = self._linked = self._written = 0

    def enter(self, element: HtmlElement) -> bool:
        """Returns whether the element's children are still to be read."""
        tag = element.tag
        if tag in _BLOCKS:
            if tag == "br" and self._continues(element):
                self._pieces.append(" ")
            else:
                self._end_line()
            self._open.append((element, *self._kind(tag)))
        if self._is_link(element):
            self._links += 1
        elif tag == "sup":
            self._add(_superscript(element, "".join(self._pieces[-3:])))
            return False
        elif tag == "table" and not _IS_LAYOUT(element):
            self._add_table(element)
            return False
        elif tag == "img" and RATING.fullmatch(element.get("alt", "")):
            self._add(f" {element.get('alt')} ")
        self._add(element.text)
        return True

    def leave(self, element: HtmlElement) -> None:
        if element.tag in _BLOCKS:
            if element.tag != "br":
                self._end_line()
            self._open.pop()
        elif self._is_link(element):
            self._links -= 1
        self._add(element.tail)

    def _is_link(self, element: HtmlElement) -> bool:
        """Whether it is a link, other than a heading's link to itself."""
        target = element.get("href") if element.tag == "a" else None
        return target is not None and not (target.startswith("#") and self._open[-1][1] == "heading")

    def _continues(self, line_break: HtmlElement) -> bool:
        """Whether a line break only wraps a heading or a sentence."""
        return self._open[-1][1] == "heading" or (line_break.tail or "").lstrip()[:1].islower()

    def _kind(self, tag: str) -> tuple[Kind, int]:
        _, kind, level = self._open[-1]
        if tag in _LEVELS:
            return "heading", _LEVELS[tag]
        if tag == "blockquote" and kind == "paragraph":
            return kind, 1
        if tag == "li":
            return "item", level + 1 if kind == "item" else 1
        return ("caption", 0) if tag == "caption" else (kind, level)

    def _add(self, text: str | None) -> None:
        if text:
            self._pieces.append(text)
            self._linked += len(text.strip()) if self._links else 0

    def _add_table(self, table: HtmlElement) -> None:
        linked = sum(len(link.text_content()) for link in table.iter("a"))
        share = linked / max(len("".join(table.text_content().split())), 1)
        for block in _table(table):
            # Names in a table of figures are often links, so only a table of links alone counts as linked.
            self.lines.append(Line(block, table, share if share > 0.9 else 0))
            self._written += len(block.text)
            if self._written > MAX_CHARACTERS:
                raise UnreadableError(f"the page's tables have more than {MAX_CHARACTERS:,} characters")

    def _end_line(self) -> None:
        if self._pieces and (text := one_line("".join(self._pieces))):
            element, kind, level = self._open[-1]
            line = Line(Block(text, kind, level), element, min(self._linked / len(text), 1))
            self.lines.append(self._with_term(line))
        self._pieces, self._linked = [], 0

    def _with_term(self, line: Line) -> Line:
        """Join the first line of a definition to its term, as in "Mayor: Quill"."""
        if not self.lines or self.lines[-1].element.tag != "dt":
            return line
        if not any(element.tag == "dd" for element, _, _ in self._open[-2:]):
            return line
        term = self.lines.pop().block.text.rstrip(":")
        return replace(
            line, block=Block(f"{term}{' ' if term.endswith('?') else ': '}{line.block.text}", "row")
        )


def _superscript(element: HtmlElement, before: str) -> str:
    text = element.text_content().strip()
    if element.find(".//a") is not None or element.getparent().tag == "a":
        return ""
    is_numerator = element.tail == "/" or (element.tail or "").startswith("⁄")
    return f" {text}" if is_numerator and text.isdigit() else raised(text, before)


def raised(text: str, before: str) -> str:
    """How to write a superscript: an exponent as ^6, "th" as it is, and a footnote's mark not at all."""
    before = before[-20:]
    if _PRICE.search(before) and re.fullmatch(r"\d\d", text):
        return f".{text}"
    if _EXPONENT.fullmatch(text) and text != "1" and _BASE.search(before):
        return "^" + re.sub("[−–]", "-", text)
    return "" if _FOOTNOTE.fullmatch(text) else text


def _cell_text(cell: HtmlElement) -> str:
    if len(cell) == 0:
        return one_line(cell.text or "")
    tail, cell.tail = cell.tail, None
    text = " ".join(line.block.text for line in lines_of(cell))
    cell.tail = tail
    return text


def _table(table: HtmlElement) -> Iterator[Block]:
    rows = [cells for row in table.iter("tr") if (cells := list(row.iterchildren("td", "th")))]
    grid = _grid(rows)
    headers = _marked_headers(rows, grid)
    if not headers and all(row[0].tag == "th" for row in rows):
        # Each row opens with its header, so it is the columns that describe one thing each.
        if len({len(row) for row in grid}) == 1 and len(grid[0]) > 2 and len(grid) > 1:
            grid, headers = [list(column) for column in zip(*grid, strict=True)], {0}
    elif not headers or len(headers) == sum(len(row) > 1 for row in rows):
        headers = guess_headers(grid)
    yield from (Block(text, "caption") for text in map(_cell_text, table.iter("caption")) if text)
    yield from table_blocks(grid, headers)


def _marked_headers(rows: list[list[HtmlElement]], grid: list[list[str]]) -> set[int]:
    """The indexes of the header rows. Further down, a row in bold or with figures is taken for a total."""
    wide = [at for at, row in enumerate(rows) if len(row) > 1]
    top = takewhile(lambda at: _looks_like_header(rows[at]), wide)
    later = (at for at in wide if all(cell.tag == "th" for cell in rows[at]) and not has_figure(grid[at]))
    return {*top, *later}


def _looks_like_header(row: list[HtmlElement]) -> bool:
    return row[0].getparent().getparent().tag == "thead" or (
        all(
            cell.tag == "th"
            or cell.text_content().strip() == "".join(cell.xpath(".//b/text()|.//strong/text()"))
            for cell in row
        )
        and any(cell.text_content().strip() for cell in row[1:])
    )


def _grid(rows: list[list[HtmlElement]]) -> list[list[str]]:
    """The cells' texts, each repeated in all the rows and columns that it spans."""
    grid = []
    above: dict[int, tuple[str, int]] = {}
    for number, cells in enumerate(rows):
        row = {column: text for column, (text, last) in above.items() if last >= number}
        column = 0
        for cell in cells:
            text = _cell_text(cell)
            for _ in range(max(min(_span(cell, "colspan"), MAX_TABLE_COLUMNS - column), 1)):
                while column in row:
                    column += 1
                row[column] = text
                if column < MAX_TABLE_COLUMNS:
                    above[column] = text, number + _span(cell, "rowspan") - 1
        grid.append([row.get(column, "") for column in range(max(row) + 1)])
    return grid


def _span(cell: HtmlElement, name: str) -> int:
    value = cell.get(name, "")
    return max(int(value[:3]), 1) if value.isdecimal() else 1
