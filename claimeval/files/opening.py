"""Opens a file as a table. Its content tells its format; its name does not."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import BadZipFile, ZipFile

from claimeval.errors import InputError, LimitError
from claimeval.files import limits
from claimeval.files.claim_reviews import review_table
from claimeval.files.clef import clef_table
from claimeval.files.grid import delimited_table
from claimeval.files.layouts import Layout
from claimeval.files.lines import TextFile, text_file
from claimeval.files.table import Table, has_data, json_array_table, json_lines_table

OTHER_FORMATS = {b"\xd0\xcf\x11\xe0": "an old or encrypted Excel file", b"%PDF": "a PDF", b"PAR1": "Parquet"}


@contextmanager
def open_table(
    path: str | Path, layout: Layout, encoding: str | None = None, sheet: str | None = None
) -> Iterator[Table]:
    """Open a file of any supported format. The table can be read until the `with` block ends."""
    with TemporaryDirectory(prefix="claimeval-") as folder:
        try:
            table = _table(str(path), Path(path), Path(folder), layout, encoding, sheet)
        except (BadZipFile, EOFError, NotImplementedError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(f"{path} is a damaged or unsupported archive: {error}") from error
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from error
        yield table


def _table(
    name: str, path: Path, scratch: Path, layout: Layout, encoding: str | None, sheet: str | None
) -> Table:
    if not path.is_file():  # a pipe can be read only once
        with path.open("rb") as pipe:
            path = _copy(name, pipe, scratch / "piped")
    with path.open("rb") as file:
        start = file.read(4)
    if start in OTHER_FORMATS:
        raise InputError(f"{name} is {OTHER_FORMATS[start]}. Save it as CSV, TSV, JSON Lines or xlsx.")
    if start.startswith(b"\x1f\x8b"):
        with gzip.open(path) as packed:
            path = _copy(name, packed, scratch / "unpacked")
    elif start == b"PK\x03\x04":
        with ZipFile(path) as archive:
            members = _members(name, archive)
            if "xl/workbook.xml" in members:
                from claimeval.files.workbook import workbook_table

                return workbook_table(name, path, archive, layout, sheet)
            if len(members) != 1:
                raise InputError(f"{name} is neither an xlsx workbook nor a zip of one file.")
            with archive.open(members[0]) as member:
                path = _copy(name, member, scratch / "unpacked")
    return _text_table(text_file(name, path, encoding), layout)


def _text_table(file: TextFile, layout: Layout) -> Table:
    with file.open() as text:
        lines = [line.strip() for line in text.read(1 << 16).splitlines() if has_data(line)]
    start = "".join(lines)
    if not re.match(r"\{|\[\s*[]{]", start):
        return (layout.kind == "claims" and clef_table(file)) or delimited_table(file, layout)
    if layout.kind == "claims" and (reviews := review_table(file, start)):
        return reviews
    return json_array_table(file) if start[0] == "[" or lines[0] == "{" else json_lines_table(file)


def _members(name: str, archive: ZipFile) -> list[str]:
    """Return the names of a zip's files, without those that macOS adds."""
    if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
        raise _too_large(name)
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise InputError(f"{name} has a password. Unpack it first.")
    return [member for member in archive.namelist() if not re.search(r"/$|^__MACOSX/|\.DS_Store$", member)]


def _copy(name: str, source: IO[bytes] | BufferedIOBase, target: Path) -> Path:
    with target.open("wb") as file:
        while block := source.read(limits.MEGABYTE):
            file.write(block)
            if file.tell() > limits.UNPACKED_BYTES:
                raise _too_large(name)
    return target


def _too_large(name: str) -> LimitError:
    return LimitError(
        f"{name} holds more than {limits.UNPACKED_BYTES // limits.MEGABYTE} MB, the limit for packed or "
        "piped input. Save it as a plain CSV or JSON Lines file."
    )
