"""Reads Word documents, Excel workbooks and CSV files."""

import csv
import datetime
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice, zip_longest
from zipfile import ZipFile

from claimeval.errors import LimitError
from claimeval.reading.documents.dates import dateline
from claimeval.reading.documents.document import Block, Document, UnreadableError, one_line
from claimeval.reading.documents.tables import guess_headers, has_figure, table_blocks

MAX_EXCEL_MARKUP_BYTES = 100_000_000
MAX_WORD_MARKUP_BYTES = 20_000_000
MAX_CELLS = 1_000_000
HEADER_ROWS = 10
SEPARATORS = "\t;,|"

# mammoth shows hidden and doubly struck text as ordinary text, so both are marked as struck.
_UNSAID = re.compile(rb"""<w:(?:vanish|dstrike)(?: w:val=["'](?:1|true|on)["'])? ?/>""")
_NUMBER_CELL = re.compile(
    rb'<c(?: (?P<place>r="\w+")| s="(?P<style>\d+)"| t="n")+>'
    rb"(?:<f[^<]*(?:</f>)?)?<v>(?P<value>[-\d.eE+]+)</v></c>"
)
_QUOTED_TSV_CELL = re.compile(r'(?<![^\t\n])"(?:[^"]|"")*')
_MARKUP = (".xml", ".rels")
_WORD_STYLES = "p[style-name='Title'] => h1:fresh"


def read_docx(body: bytes) -> Document:
    from claimeval.reading.documents.markup import blocks_of

    blocks = blocks_of(word_as_html(body))
    return Document(blocks, date=dateline(block.text for block in blocks))


def word_as_html(body: bytes) -> str:
    import mammoth

    with _archive(body, MAX_WORD_MARKUP_BYTES) as archive:
        marked = _rewritten(archive, partial(_UNSAID.sub, b"<w:strike/>"))
    html: str = mammoth.convert_to_html(marked, style_map=_WORD_STYLES, convert_image=lambda _: []).value
    # mammoth ends each footnote with an arrow that links back to its mark.
    return html.replace("↑</a>", "</a>")


def read_xlsx(body: bytes) -> Document:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    from claimeval.files.workbook import check_size

    with _archive(body, MAX_EXCEL_MARKUP_BYTES) as archive:
        as_percentage = partial(_as_percentage, _percent_styles(archive))
        shown = _rewritten(archive, partial(_NUMBER_CELL.sub, as_percentage))
    try:
        check_size("the workbook", ZipFile(shown))
    except LimitError as error:
        raise UnreadableError("the workbook has too many cells") from error
    shown.seek(0)
    workbook = CalamineWorkbook.from_filelike(shown)
    blocks: list[Block] = []
    for sheet in workbook.sheets_metadata:
        if sheet.visible == SheetVisibleEnum.Visible:
            name = one_line(sheet.name)
            rows = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(False)
            if table := list(_sheet_blocks(rows, f"{name}, ")):
                blocks += table if re.fullmatch(r"Sheet ?\d+", name) else [Block(name, "heading", 1), *table]
    return Document(tuple(blocks))


def read_csv(text: str) -> Document:
    text = re.sub(r'\A"?sep=."?\r?\n', "", text)
    separator = max(SEPARATORS, key=lambda separator: _regularity(text[:50_000], separator))
    return Document(tuple(_sheet_blocks(_csv_rows(text, separator), "")))


def _archive(body: bytes, limit: int) -> ZipFile:
    """Open a Word or Excel file whose markup is within `limit`. Its pictures are never unpacked."""
    archive = ZipFile(io.BytesIO(body))
    if sum(part.file_size for part in archive.infolist() if part.filename.endswith(_MARKUP)) > limit:
        raise UnreadableError(f"the file's text unpacks to more than {limit:,} bytes")
    return archive


def _rewritten(archive: ZipFile, change: Callable[[bytes], bytes]) -> io.BytesIO:
    """A copy of the archive's markup, with `change` made to each part."""
    file = io.BytesIO()
    with ZipFile(file, "w") as copy:
        for name in {name for name in archive.namelist() if name.endswith(_MARKUP)}:
            copy.writestr(name, change(archive.read(name)))
    return file


def _percent_styles(archive: ZipFile) -> set[bytes]:
    """The numbers of the styles that show 0.08 as 8%. calamine gives only the value."""
    styles = archive.read("xl/styles.xml") if "xl/styles.xml" in archive.namelist() else b""
    formats = {b"9", b"10", *re.findall(rb'numFmtId="(\d+)" formatCode="[^"&\\]{0,40}%', styles)}
    used = re.findall(rb'<xf [^<>]*?numFmtId="(\d+)"', styles.partition(b"<cellXfs")[2])
    return {b"%d" % style for style, number in enumerate(used) if number in formats}


def _as_percentage(percent_styles: set[bytes], cell: re.Match[bytes]) -> bytes:
    if cell["style"] not in percent_styles:
        return cell[0]
    percent = 100 * float(cell["value"])
    return b'<c %s t="inlineStr"><is><t>%.10g%%</t></is></c>' % (cell["place"] or b"", percent)


def _csv_rows(text: str, separator: str) -> Iterator[list[str]]:
    # Most programs write a quote in a TSV file as plain text, where an unpaired one would swallow rows.
    swallowed = (cell for cell in _QUOTED_TSV_CELL.findall(text) if "\t" in cell and "\n" in cell)
    quote = None if separator == "\t" and any(swallowed) else '"'
    return csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, quotechar=quote, skipinitialspace=True
    )


def _regularity(text: str, separator: str) -> int:
    """How many of the first rows have the commonest number of cells, if that is more than one."""
    widths = Counter(len(row) for row in islice(_csv_rows(text, separator), 50) if len(row) > 1)
    return max(widths.values(), default=0)


def _sheet_blocks(rows: Iterable[Iterable[object]], place: str) -> Iterator[Block]:
    texts, cells = [], 0
    for row in rows:
        texts.append(list(map(_shown, row)))
        if (cells := cells + len(texts[-1])) > MAX_CELLS:
            raise UnreadableError(f"a sheet has more than {MAX_CELLS:,} cells")
    groups = _tidy_top(texts)
    headers = guess_headers([[] if at in groups else row for at, row in enumerate(texts)], is_sheet=True)
    return table_blocks(texts, headers.union(groups, (at + 1 for at in groups)), place)


def _tidy_top(rows: list[list[str]]) -> list[int]:
    """Turn the notes above a sheet's header into captions, in place.

    If the row just above the header groups its columns, each group's name is repeated over them, and that
    row's index is returned.
    """
    widths = [len(set(row) - {""}) for row in rows[:HEADER_ROWS]]
    header = widths.index(max(widths)) if widths else 0
    # In a table of words alone, a fuller row further down is just another row.
    if not header or has_figure(rows[header]) or not any(map(has_figure, rows[header + 1 : header + 3])):
        return []
    # Rows of figures above the header are a narrower table, and no notes.
    if sum(has_figure(row[1:]) for row in rows[:header]) > 1 and guess_headers(rows[:header], is_sheet=True):
        return []
    grouped = widths[header - 1] > 1 and not has_figure(rows[header - 1])
    for at in range(header - grouped):
        rows[at] = [" ".join(filter(None, rows[at]))]
    if not grouped:
        return []
    groups = [""]
    for _, group in zip_longest(rows[header], rows[header - 1]):
        groups.append(group or groups[-1])
    rows[header - 1] = groups[1:]
    return [header - 1]


def _shown(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return one_line(str(cell))
