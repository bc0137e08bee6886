"""Reads a PDF in the order that a person would: column by column, and a table row by row."""

import json
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil

from claimeval.reading.documents.dates import dateline
from claimeval.reading.documents.document import Block, Document, UnreadableError, one_line
from claimeval.reading.documents.markup import raised
from claimeval.reading.documents.tables import guess_headers, table_blocks
from claimeval.reading.documents.text import wrapped_blocks

MAX_SECONDS = 60
MAX_MEMORY_BYTES = 1_000_000_000
MAX_PAGE_SPANS = 3_000
"""A page with more spans is a map or a chart, and is left out."""
LONGEST_CELL = 22
"""A column with much of its text in lines no longer than this is a table's."""
HEADING_SIZE = 1.15
"""A heading's font is more than this many times the usual size."""

_RAISED = re.compile("\x01([^\x01]*)\x01")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\uf0b7": "•"})
_KEEPS_HYPHEN = re.compile(r"(?i)non|self|well|half|\w+-\w+|.*\d|(?:twen|thir|for|fif|six|seven|eigh|nine)ty")
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page )?\d{1,3}(?: (?:of|/) \d+)?\W*")


class Span(NamedTuple):
    """A run of text on one line, as `pdf_spans.py` prints it."""

    text: str
    left: float
    right: float
    baseline: float
    size: float


Row = list[Span]


def read_pdf(body: bytes, check: Callable[[], None]) -> Document:
    pages = list(_without_margins(_pages(body, check)))
    spans = [span for page in pages for span in page]
    if not spans:
        return Document(())
    sizes = Counter[int]()
    for span in spans:
        sizes[round(span.size)] += len(span.text)
    compounds = {word.lower() for span in spans for word in re.findall(r"\b\w+-\w+", span.text)}
    layout = _Layout(sizes.most_common(1)[0][0], compounds)
    blocks: list[Block] = []
    for number, page in enumerate(pages, start=1):
        check()
        for block in (block for flow in _flows(page) for block in layout.blocks(_rows(flow))):
            if blocks and _runs_on(blocks[-1], block):
                blocks[-1] = replace(blocks[-1], text=layout.joined(blocks[-1].text, block.text))
            else:
                blocks.append(replace(block, place=f"page {number}"))
    return Document(tuple(blocks), date=dateline(block.text for block in blocks))


def _pages(body: bytes, check: Callable[[], None]) -> Iterator[list[Span]]:
    """Each page's spans, from a process that is stopped if it takes too much time or memory."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("pdf_spans.py"))]
    with TemporaryFile() as given, TemporaryFile() as output:
        given.write(body)
        given.seek(0)
        with psutil.Popen(command, stdin=given, stdout=output, stderr=subprocess.DEVNULL) as reader:
            _supervise(reader, check)
        output.seek(0)
        for line in output:
            spans = [Span(_text(text), *place) for text, *place in json.loads(line)]
            yield [span for span in spans if span.text] if len(spans) <= MAX_PAGE_SPANS else []


def _supervise(reader: psutil.Popen, check: Callable[[], None]) -> None:
    deadline = time.monotonic() + MAX_SECONDS
    try:
        while reader.poll() is None:
            check()
            if time.monotonic() > deadline or reader.memory_info().rss > MAX_MEMORY_BYTES:
                raise UnreadableError("the PDF takes too long, or too much memory, to read")
            time.sleep(0.01)
    finally:
        with suppress(psutil.NoSuchProcess):
            reader.kill()
    if reader.returncode:
        raise UnreadableError("the page cannot be parsed; the PDF is damaged or has a password")


def _text(text: str) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_LIGATURES)
    return one_line(_RAISED.sub(lambda found: raised(found[1].strip(), text[: found.start()]), text))


def _rows(spans: list[Span]) -> list[Row]:
    """Group the spans by their line, from the top of the page."""
    rows: list[Row] = []
    for span in sorted(spans, key=lambda span: -span.baseline):
        if not rows or rows[-1][0].baseline - span.baseline > 0.4 * span.size:
            rows.append([])
        rows[-1].append(span)
    return [sorted(row, key=lambda span: span.left) for row in rows]


def _without_margins(pages: Iterable[list[Span]]) -> Iterator[list[Span]]:
    """The pages without their numbers, and without the repeats of a running header or footer."""
    seen: set[str] = set()
    for spans in pages:
        rows, margin = _rows(spans), []
        for row in (rows[0], rows[-1]) if len(rows) > 1 else ():
            text = " ".join(span.text for span in row)
            # A table's header is repeated too, but is needed on each page.
            if _PAGE_NUMBER.fullmatch(text) or (text in seen and len(row) == 1):
                margin += row
            seen.add(text)
        yield [span for span in spans if span not in margin]


def _flows(spans: list[Span]) -> list[list[Span]]:
    """Split a page's spans wherever the drawing jumps far upwards, which is how a new column starts."""
    flows = [spans[:1]] if spans else []
    for span, following in pairwise(spans):
        # A table's next cell may be a few lines up too.
        least = 2 if len(following.text) > LONGEST_CELL else 4
        if following.baseline - span.baseline > least * span.size:
            flows.append([])
        flows[-1].append(following)
    # A title may be drawn last.
    top = max((span.baseline for span in flows[0]), default=0) if flows else 0
    return sorted(flows, key=lambda flow: min(span.baseline for span in flow) <= top)


def _runs_on(block: Block, following: Block) -> bool:
    """Whether a sentence goes on in the next column or on the next page."""
    in_text = block.kind in ("paragraph", "item") and following.kind == "paragraph"
    return in_text and block.text[-1] not in ".!?:" and following.text[0].islower()


class _Layout(NamedTuple):
    """Turns rows into blocks, with what is known of the whole file."""

    usual_size: float
    compounds: set[str]
    """The words that have a hyphen in the middle of a line."""

    def blocks(self, rows: list[Row]) -> Iterator[Block]:
        """Rows that an upright gap divides are a table or two columns. The others are paragraphs."""
        while gutter := _gutter(rows):
            middle, start, end = gutter
            yield from self.blocks(rows[:start])
            left = _rows([span for row in rows[start:end] for span in row if span.right <= middle])
            right = _rows([span for row in rows[start:end] for span in row if span.right > middle])
            wide = [at for at in range(start, end) if len(rows[at]) > 1]
            if len(wide) > 1 and any(map(_are_cells, (left, right))):
                yield from self._paragraphs(rows[start : wide[0]])
                cells = _cells(rows[wide[0] : wide[-1] + 1])
                yield from table_blocks(cells, guess_headers(cells))
                end = wide[-1] + 1
            else:
                for column in (right, left) if _is_right_to_left(left[0][0].text) else (left, right):
                    yield from self.blocks(column)
            rows = rows[end:]
        yield from self._paragraphs(rows)

    def joined(self, line: str, following: str) -> str:
        """The two lines as one, without a hyphen that only broke a word."""
        broken = re.search(r"([\w-]*\w)-$", line[-40:])
        if not broken:
            return f"{line} {following}"
        rest = re.split(r"\W", following, maxsplit=1)[0]
        is_compound = _KEEPS_HYPHEN.fullmatch(broken[1]) or f"{broken[1]}-{rest}".lower() in self.compounds
        continues = rest[:1].islower() or (rest.isupper() and broken[1].isupper())
        return line[:-1] + following if continues and not is_compound else line + following

    def _paragraphs(self, rows: list[Row]) -> Iterator[Block]:
        steps = [above[0].baseline - below[0].baseline for above, below in pairwise(rows)]
        usual_step = min(median(steps), 2.4 * self.usual_size) if steps else 0
        groups: list[list[Row]] = [rows[:1]] if rows else []
        for step, (above, row) in zip(steps, pairwise(rows), strict=True):
            size = row[0].size
            if step > max(1.3 * usual_step, 1.6 * size) or abs(size - above[0].size) > 0.1 * size:
                groups.append([])
            groups[-1].append(row)
        for group in groups:
            lines = [" ".join(span.text for span in row) for row in group]
            large = group[0][0].size / max(self.usual_size, 1)
            if large > HEADING_SIZE and len(lines) <= 3:
                yield Block(" ".join(lines), "heading", 1 if large > 1.5 else 2)
            else:
                yield from wrapped_blocks(lines, self.joined)


def _gutter(rows: list[Row]) -> tuple[float, int, int] | None:
    """The upright gap with the most text on both of its sides: where it is, and the rows that it divides."""
    best, most = None, 1
    for edge, _ in Counter(round(span.left) for row in rows for span in row).most_common(20):
        middle, start = edge - 3, 0
        for crossed, group in groupby(rows, partial(_crosses, middle)):
            run = list(group)
            left = [span.baseline for row in run for span in row if span.right <= middle]
            right = [span.baseline for row in run for span in row if span.right > middle]
            lines = min(len(set(left)), len(set(right)))
            if not crossed and lines > most and min(left[0], right[0]) > max(left[-1], right[-1]):
                best, most = (middle, start, start + len(run)), lines
            start += len(run)
    return best


def _crosses(middle: float, row: Row) -> bool:
    return any(span.left < middle < span.right for span in row)


def _are_cells(rows: list[Row]) -> bool:
    lengths = [len(span.text) for row in rows for span in row]
    return sum(length for length in lengths if length <= LONGEST_CELL) > 0.4 * sum(lengths)


def _is_right_to_left(text: str) -> bool:
    return len(re.findall("[\u0590-\u06ff]", text)) > len(text) / 2


def _cells(rows: list[Row]) -> list[list[str]]:
    """A table's cells. The fullest row defines the columns, and each span goes to the nearest one."""
    columns = max(rows, key=len)
    # A lone line outside the first column is the rest of a cell in the nearest row.
    table = {
        row[0].baseline: [""] * len(columns) for row in rows if len(row) > 1 or row[0].left < columns[0].right
    }
    for row in rows:
        cells = table[min((abs(line - row[0].baseline - 1), line) for line in table)[1]]
        for span in row:
            gaps = [max(column.left - span.right, span.left - column.right) for column in columns]
            at = gaps.index(min(gaps))
            cells[at] = f"{cells[at]} {span.text}".strip()
    return list(table.values())
