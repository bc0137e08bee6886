"""Reads a text file in its encoding."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import filterfalse
from pathlib import Path
from typing import BinaryIO, TextIO

from claimeval import progress
from claimeval.errors import InputError, LimitError
from claimeval.files import limits
from claimeval.files.problems import examples

# What Windows and spreadsheets save. With more to choose from, short files are told apart less well.
ENCODINGS = (
    *("utf-8", "utf-16", "utf-32", "cp874", "cp932", "cp949", "gb18030", "big5", "koi8-r"),
    *(f"cp{number}" for number in range(1250, 1258)),
)
SAMPLE_BYTES = 100_000


@dataclass(frozen=True)
class TextFile:
    name: str
    """The name that messages use. The path may be that of an unpacked copy."""
    path: Path
    encoding: str

    @contextmanager
    def open(self, newline: str | None = None) -> Iterator[TextIO]:
        """Open the file, just after its byte order mark if it has one."""
        try:
            with self.path.open(encoding=self.encoding, newline=newline) as file:
                if file.read(1) != "\ufeff":
                    file.seek(0)
                yield file
        except UnicodeError as error:
            raise InputError(
                f"{self.name} is not {self.encoding} text. Save it as UTF-8, or give --encoding."
            ) from error

    def lines(self) -> Iterator[str]:
        """Yield each line with its line end, as the csv module needs it."""
        longest = limits.LINE_CHARACTERS
        with self.open(newline="") as file:
            for line in iter(partial(file.readline, longest + len("\r\n")), ""):
                if len(line) > longest and line[longest] not in "\r\n":
                    raise LimitError(f"{self.name} has a line past the limit of {longest:,} characters.")
                yield line


def text_file(name: str, path: Path, encoding: str | None) -> TextFile:
    """Return the file with the given encoding, or else with the likeliest one."""
    if encoding is None:
        with path.open("rb") as file:
            sample = _sample(file)
        encoding = encoding_of(sample)
        if not encoding.startswith("utf"):
            words = [word for word in sample.decode(encoding, "replace").split() if not word.isascii()]
            progress.note(
                f"{name} is not UTF-8, and was read as {encoding}, which gives {examples(words)}. "
                "If that is wrong, give --encoding."
            )
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Examples: utf-8, cp1252, cp1256.") from None
    return TextFile(name, path, codecs.lookup(encoding).name)


def encoding_of(data: bytes) -> str:
    """Return the name of the likeliest encoding."""
    import chardet

    guess = chardet.detect(_sample(BytesIO(data)), include_encodings=ENCODINGS, compat_names=False)
    return guess["encoding"] or "utf-8"


def _sample(file: BinaryIO) -> bytes:
    """Return a file's bytes from where it stops being ASCII. Chardet weighs only the start of its input."""
    blocks = iter(partial(file.read, 64), b"")
    return next(filterfalse(bytes.isascii, blocks), b"") + file.read(SAMPLE_BYTES)
