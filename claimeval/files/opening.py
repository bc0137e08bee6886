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
from claimeval.files.delimited import delimited_table
from claimeval.files.json_lines import is_remark, json_lines_table, json_table
from claimeval.files.layouts import Layout
from claimeval.files.lines import text_file
from claimeval.files.table import Table

OTHER_FORMATS = {b"\xd0\xcf\x11\xe0": "an old or encrypted Excel file", b"%PDF": "a PDF", b"PAR1": "Parquet"}


@contextmanager
def open_table(
    path: str | Path, layout: Layout, encoding: str | None = None, sheet: str | None = None
) -> Iterator[Table]:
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
    return _text_table(name, path, layout, encoding)


def _text_table(name: str, path: Path, layout: Layout, encoding: str | None) -> Table:
    file = text_file(name, path, encoding)
    with path.open(encoding=file.encoding, errors="replace") as text:
        lines = text.read(1 << 16).lstrip("\ufeff").splitlines()
    lines = [line.strip() for line in lines if line.strip() and not is_remark(line)]
    start = "".join(lines)
    if not re.match(r"\{|\[\s*[]{]", start):
        return (layout.kind == "claims" and clef_table(file)) or delimited_table(file, layout)
    if layout.kind == "claims" and (reviews := review_table(file, start)):
        return reviews
    return json_table(file) if start[0] == "[" or lines[0] == "{" else json_lines_table(file)


def _members(name: str, archive: ZipFile) -> list[str]:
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
