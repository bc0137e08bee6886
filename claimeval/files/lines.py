"""A text file, line by line."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from claimeval import progress
from claimeval.errors import InputError, LimitError
from claimeval.files import limits

# What Windows and spreadsheets save. With more to choose from, short files are told apart less well.
ENCODINGS = ("utf_8", "utf_16", "utf_32", "cp1252", "cp1251", "cp1256", "cp932", "cp949", "gb18030")


@dataclass(frozen=True)
class TextFile:
    name: str
    path: Path
    encoding: str

    def lines(self) -> Iterator[str]:
        with self.path.open(encoding=self.encoding, newline="") as file:
            next_line = partial(file.readline, limits.LINE_CHARACTERS + len("\ufeff\r\n"))
            try:
                line = next_line().removeprefix("\ufeff")
                while line:
                    if len(line) > limits.LINE_CHARACTERS and line[limits.LINE_CHARACTERS] not in "\r\n":
                        raise LimitError(
                            f"{self.name} has a line past the limit of {limits.LINE_CHARACTERS:,} characters."
                        )
                    yield line
                    line = next_line()
            except UnicodeError as error:
                raise InputError(
                    f"{self.name} is not {self.encoding} text. Save it as UTF-8, or give --encoding."
                ) from error


def text_file(name: str, path: Path, encoding: str | None) -> TextFile:
    if encoding is None:
        is_small = path.stat().st_size <= limits.WHOLE_FILE_BYTES
        encoding = encoding_of(path.read_bytes()) if is_small else "utf-8"
        if not encoding.startswith("utf"):
            progress.note(
                f"{name} is not UTF-8, and was read as {encoding}. If that is wrong, give --encoding."
            )
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Examples: utf-8, cp1252, cp1256.") from None
    return TextFile(name, path, codecs.lookup(encoding).name)


def encoding_of(data: bytes) -> str:
    """Valid UTF-8 is UTF-8, however odd its text looks. Of others that look as sound, the commonest wins."""
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=list(ENCODINGS), threshold=100, preemptive_behaviour=False)
    oddness = {encoding: match.chaos for match in matches for encoding in match.could_be_from_charset}
    if "utf_8" in oddness or not oddness:
        return "utf_8"
    return "cp1252" if oddness.get("cp1252") == matches[0].chaos else matches[0].encoding
