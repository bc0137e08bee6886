"""A text file, line by line."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from claimeval import progress
from claimeval.errors import InputError, LimitError
from claimeval.files import limits
from claimeval.files.problems import shown

# What Windows and spreadsheets save. With more to choose from, short files are told apart less well.
ENCODINGS = (
    *("utf-8", "utf-16", "utf-32", "cp874", "cp932", "cp949", "gb18030", "big5", "koi8-r"),
    *(f"cp{number}" for number in range(1250, 1258)),
)
CLOSE_SECOND = 0.55
"""A guess is not trusted if one that gives other letters has this share of its confidence."""
SAMPLE_BYTES = 200_000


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
        encoding = encoding_of(path.read_bytes(), name) if is_small else "utf-8"
        if not encoding.startswith("utf"):
            progress.note(
                f"{name} is not UTF-8, and was read as {encoding}. If that is wrong, give --encoding."
            )
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Examples: utf-8, cp1252, cp1256.") from None
    return TextFile(name, path, codecs.lookup(encoding).name)


def encoding_of(data: bytes, name: str = "The file") -> str:
    """Valid UTF-8 is UTF-8, however odd its text looks. Raises where two encodings are about as likely."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        sample = data[max(error.start - 100, 0) :][:SAMPLE_BYTES]
    else:
        return "utf-8"
    import chardet

    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=ENCODINGS, compat_names=False
    )
    least = CLOSE_SECOND * guesses[0]["confidence"]
    readings: dict[str, str] = {}
    for encoding in (guess["encoding"] or "utf-8" for guess in guesses if guess["confidence"] >= least):
        readings.setdefault(sample.decode(encoding, "replace"), encoding)
    best = next(iter(readings))
    if best == sample.decode("cp1252", "replace"):
        return "cp1252"  # one accent in English text fits many encodings, but is nearly always Western
    if len(readings) > 1:
        words = ((e, next((w for w in text.split() if not w.isascii()), "")) for text, e in readings.items())
        choices = " or ".join(f"{encoding} ({shown(word)})" for encoding, word in words)
        raise InputError(
            f"{name} is not UTF-8, and could be {choices}. Save it as UTF-8, or give --encoding."
        )
    return readings[best]
