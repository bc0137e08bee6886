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
from claimeval.reading.documents.document import Block, Document, UnreadableError, one_line
from claimeval.reading.documents.tables import is_figure, table_blocks
from claimeval.reading.documents.text import date_of

MAX_EXCEL_MARKUP_BYTES = 100_000_000
MAX_WORD_MARKUP_BYTES = 20_000_000
MAX_CELLS = 1_000_000
HEADER_ROWS = 10
SEPARATORS = "\t;,|"

# mammoth shows hidden and doubly struck text as ordinary text, so both are marked as struck.
_UNSAID = re.compile(rb"""<w:(?:vanish|dstrike)(?: w:val=["'](?:1|true|on)["'])? ?/>""")
_NUMBER_CELL = re.compile(rb'<c( r="\w+")? s="(\d+)"(?: t="n")?>(?:<f[^<]*(?:</f>)?)?<v>([-\d.eE+]+)</v></c>')
_MARKUP = (".xml", ".rels")
_WORD_STYLES = "p[style-name='Title'] => h1:fresh"


def read_docx(body: bytes) -> Document:
    import mammoth

    from claimeval.reading.documents.markup import blocks_of

    with _archive(body, MAX_WORD_MARKUP_BYTES) as archive:
        marked = _rewritten(archive, partial(_UNSAID.sub, b"<w:strike/>"))
    html = mammoth.convert_to_html(marked, style_map=_WORD_STYLES, convert_image=lambda _: []).value
    blocks = blocks_of(html.replace("↑</a>", "</a>"))
    return Document(blocks, date=date_of(block.text for block in blocks))


def read_xlsx(body: bytes) -> Document:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    from claimeval.files.workbook import check_size

    with _archive(body, MAX_EXCEL_MARKUP_BYTES) as archive:
        shown = _rewritten(archive, partial(_NUMBER_CELL.sub, partial(_as_shown, _percent_styles(archive))))
    try:
        check_size("the workbook", ZipFile(shown))
    except LimitError as error:
        raise UnreadableError("the workbook has too many cells") from error
    shown.seek(0)
    workbook = CalamineWorkbook.from_filelike(shown)
    blocks: list[Block] = []
    for sheet in workbook.sheets_metadata:
        if sheet.visible == SheetVisibleEnum.Visible:
            name, rows = (
                one_line(sheet.name),
                workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(False),
            )
            if table := list(_tables(rows, f"{name}, ")):
                blocks += table if re.fullmatch(r"Sheet ?\d+", name) else [Block(name, "heading", 1), *table]
    return Document(tuple(blocks))


def read_csv(text: str) -> Document:
    text = re.sub(r'\A"?sep=."?\r?\n', "", text)
    separator = max(SEPARATORS, key=lambda separator: _regularity(text[:50_000], separator))
    return Document(tuple(_tables(_csv_rows(text, separator), "")))


def _archive(body: bytes, limit: int) -> ZipFile:
    """Only an archive's markup is ever unpacked, so its pictures do not count."""
    archive = ZipFile(io.BytesIO(body))
    if sum(part.file_size for part in archive.infolist() if part.filename.endswith(_MARKUP)) > limit:
        raise UnreadableError(f"the file's text unpacks to more than {limit:,} bytes")
    return archive


def _rewritten(archive: ZipFile, change: Callable[[bytes], bytes]) -> io.BytesIO:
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


def _as_shown(percent_styles: set[bytes], cell: re.Match[bytes]) -> bytes:
    if cell[2] not in percent_styles:
        return cell[0]
    return b'<c%s t="inlineStr"><is><t>%.10g%%</t></is></c>' % (cell[1] or b"", 100 * float(cell[3]))


def _csv_rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _regularity(text: str, separator: str) -> int:
    """How many of the first rows have the commonest number of cells, if that is more than one."""
    widths = Counter(len(row) for row in islice(_csv_rows(text, separator), 50) if len(row) > 1)
    return max(widths.values(), default=0)


def _tables(rows: Iterable[Iterable[object]], place: str) -> Iterator[Block]:
    texts, cells = [], 0
    for row in rows:
        texts.append(list(map(_shown, row)))
        if (cells := cells + len(texts[-1])) > MAX_CELLS:
            raise UnreadableError(f"a sheet has more than {MAX_CELLS:,} cells")
    return table_blocks(texts, _mark_heading_rows(texts), place, sheet=True)


def _mark_heading_rows(rows: list[list[str]]) -> int | None:
    """Makes captions of the notes above a sheet's header. Returns 2 if a row above it groups the columns."""
    widths = [len(set(row) - {""}) for row in rows[:HEADER_ROWS]]
    header = widths.index(max(widths)) if widths else 0
    # In a table of words alone, a fuller row further down is just another row.
    over_figures = any(is_figure(cell) for row in rows[header + 1 : header + 3] for cell in row)
    if not header or not over_figures or any(map(is_figure, rows[header])):
        return None
    grouped = widths[header - 1] > 1 and not any(map(is_figure, rows[header - 1]))
    if grouped:
        groups = [""]
        for _, cell in zip_longest(rows[header], rows[header - 1]):
            groups.append(cell or groups[-1])
        rows[header - 1] = groups[1:]
    for at in range(header - grouped):
        rows[at] = [" ".join(filter(None, rows[at]))]
    return 2 if grouped else None


def _shown(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return one_line(str(cell))
