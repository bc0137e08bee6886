"""Reads a file as an import does, but without a database."""

from functools import partial
from xml.sax.saxutils import escape
from zipfile import ZipFile

from claimeval.files.opening import open_table
from claimeval.files.spool import open_spool
from claimeval.pipeline.load import Load, Options

_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"


def load_file(path, kind, encoding=None, sheet=None, columns=(), **options):
    """How the file was read, and the records of claims or evidence, or the numbers of a list by scope."""
    with open_spool() as claims, open_spool() as evidence:
        load = Load(claims, evidence, Options(columns={kind: dict(columns)}, **options))
        load.read({kind: partial(open_table, path, encoding=encoding, sheet=sheet)}, [])
        load.refuse_faults()
        if load.listings:
            return load.files[0], {scope: value for (_, scope), value in load.listings[kind].items()}
        return load.files[0], [record for batch in (claims or evidence).batches() for record in batch]


def read_file(path, kind, **options):
    return load_file(path, kind, **options)[1]


def write_workbook(path, sheets):
    """Each sheet is a list of rows, or a dict of rows by number. Text that starts with # is an error cell."""
    numbers = range(1, len(sheets) + 1)
    titles = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>' for n, name in enumerate(sheets, 1))
    links = [(f"r{n}", "worksheet", f"worksheets/sheet{n}.xml") for n in numbers]
    with ZipFile(path, "w") as archive:
        archive.writestr("_rels/.rels", _links([("r1", "officeDocument", "xl/workbook.xml")]))
        archive.writestr("xl/_rels/workbook.xml.rels", _links(links))
        archive.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}"><sheets>{titles}</sheets></workbook>',
        )
        for number, rows in enumerate(sheets.values(), 1):
            numbered = rows.items() if isinstance(rows, dict) else enumerate(rows, 1)
            data = "".join(_row(*row) for row in numbered)
            archive.writestr(
                f"xl/worksheets/sheet{number}.xml",
                f'<worksheet xmlns="{_MAIN}"><sheetData>{data}</sheetData></worksheet>',
            )
    return path


def _links(links):
    items = "".join(
        f'<Relationship Id="{key}" Type="{_RELATIONS}/{kind}" Target="{to}"/>' for key, kind, to in links
    )
    return f'<Relationships xmlns="{_PACKAGE}">{items}</Relationships>'


def _row(number, values):
    cells = (_cell(f"{chr(ord('A') + at)}{number}", value) for at, value in enumerate(values) if value != "")
    return f'<row r="{number}">{"".join(cells)}</row>'


def _cell(place, value):
    if isinstance(value, bool):
        return f'<c r="{place}" t="b"><v>{int(value)}</v></c>'
    if not isinstance(value, str):
        return f'<c r="{place}"><v>{value}</v></c>'
    if value.startswith("#"):
        return f'<c r="{place}" t="e"><v>{value}</v></c>'
    return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
