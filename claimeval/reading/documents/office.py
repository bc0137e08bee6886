"""Reads Word documents, Excel workbooks and CSV files."""

import csv
import datetime
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from zipfile import ZipFile

from claimeval.errors import LimitError
from claimeval.reading.documents.document import Block, Document, UnreadableError, one_line
from claimeval.reading.documents.tables import table_blocks
from claimeval.reading.documents.text import date_of

MAX_UNPACKED_BYTES = 200_000_000
MAX_WORD_MARKUP_BYTES = 20_000_000
MAX_CELLS = 1_000_000
SEPARATORS = "\t;,|"

# mammoth shows hidden and doubly struck text as ordinary text, so both are marked as struck.
_UNSAID = re.compile(rb"""<w:(?:vanish|dstrike)(?: w:val=["'](?:1|true|on)["'])? ?/>""")
_WORD_STYLES = "p[style-name='Title'] => h1:fresh"


def read_docx(body: bytes) -> Document:
    import mammoth

    from claimeval.reading.documents.markup import blocks_of

    marked = io.BytesIO()
    with _archive(body) as archive, ZipFile(marked, "w") as copy:
        parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
        if sum(part.file_size for part in parts) > MAX_WORD_MARKUP_BYTES:
            raise UnreadableError(f"the file's text unpacks to more than {MAX_WORD_MARKUP_BYTES:,} bytes")
        for part in parts:
            copy.writestr(part.filename, _UNSAID.sub(b"<w:strike/>", archive.read(part)))
    html = mammoth.convert_to_html(marked, style_map=_WORD_STYLES, convert_image=lambda _: []).value
    blocks = blocks_of(html.replace("↑</a>", "</a>"))
    return Document(blocks, date=date_of(block.text for block in blocks))


def read_xlsx(body: bytes) -> Document:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    from claimeval.files.workbook import check_size

    with _archive(body) as archive:
        try:
            check_size("the workbook", archive)
        except LimitError as error:
            raise UnreadableError(f"a sheet has more than {MAX_CELLS:,} cells") from error
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(body))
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


def _archive(body: bytes) -> ZipFile:
    archive = ZipFile(io.BytesIO(body))
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise UnreadableError(f"the file unpacks to more than {MAX_UNPACKED_BYTES:,} bytes")
    return archive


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
    return table_blocks(texts, place=place, sheet=True)


def _shown(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return one_line(str(cell))
