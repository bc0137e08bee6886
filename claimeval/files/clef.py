"""Reads the debates of CLEF-2018 CheckThat! task 2, and reads and writes its lists of results."""

import csv
import hashlib
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from claimeval import progress
from claimeval.errors import InputError
from claimeval.files import cells, limits
from claimeval.files.identity import plain
from claimeval.files.layouts import CLAIMS
from claimeval.files.lines import TextFile
from claimeval.files.problems import Problems, shown
from claimeval.files.table import Line, Table

COLUMNS = ("id", "text", "label", "speaker", "debate", "claim_number", "line_numbers", "said")
_CELLS = "line, speaker, text, claim number, normalized claim and label"
_LEAST_CELLS = 4
_SEPARATORS = r"[\t;,|]"
_NUMBERED_ROW = re.compile(rf'\s*"?(?:\d+|line.?(?:number|no))"?\s*({_SEPARATORS})', re.IGNORECASE)
_RESULT = re.compile(r"(\d{1,9})[\s,;]+(true|half-true|false)", re.IGNORECASE)
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


class _Sentence(NamedTuple):
    row: int
    line: str
    speaker: str
    said: str
    claim: str
    label: str | None


def clef_table(file: TextFile) -> Table | None:
    """Return the debate as a table of claims, or None if the file is not one."""
    separator = _separator(file)
    if separator is None:
        return None

    def lines(problems: Problems) -> Iterator[Line]:
        claims = _sentences_by_claim(file, separator, problems)
        if not claims:
            problems.add("no line of this debate has a claim number", 1)
            return
        debate = _debate_name(file.name, next(iter(claims.values()))[0].claim)
        for number, sentences in claims.items():
            yield sentences[0].row, COLUMNS, _claim(debate, number, sentences, problems)

    return Table(file.name, lines, exact=True)


def read_labels(file: TextFile) -> dict[int, str | None]:
    """Return each claim number's label in a debate."""
    table = clef_table(file)
    if table is None:
        raise InputError(f"{file.name} is not a debate in the format of CLEF-2018 task 2.")
    problems = table.problems()
    claims = [dict(zip(names, row, strict=True)) for _, names, row in table.lines(problems)]
    problems.check()
    return {claim["claim_number"]: claim["label"] for claim in claims}


def result_lines(verdicts: Mapping[int, str]) -> str:
    """Return the official results file of one debate, given each claim number's verdict."""
    return "".join(f"{number}\t{verdicts[number].upper()}\n" for number in sorted(verdicts))


def read_results(file: TextFile) -> dict[int, str]:
    """Return each claim number's verdict in a file of official results."""
    verdicts: dict[int, str] = {}
    for row, line in enumerate(file.lines(), 1):
        if not line.strip():
            continue
        match = _RESULT.fullmatch(line.strip())
        if match is None:
            raise InputError(
                f"{file.name}, row {row}: {shown(line.strip())} should be a claim number, a tab, "
                "and TRUE, HALF-TRUE or FALSE."
            )
        number, verdict = int(match[1]), match[2].lower()
        if verdicts.setdefault(number, verdict) != verdict:
            raise InputError(f"{file.name}, row {row}: claim {number} has another verdict above.")
    return verdicts


def _separator(file: TextFile) -> str | None:
    """Return a debate's separator, or None if its first rows are those of an ordinary file of claims."""
    for line in islice(file.lines(), limits.LINES_ABOVE_HEADER):
        match = _NUMBERED_ROW.match(line)
        if match and _is_debate_row(_cells(line, match[1])):
            return match[1]
        if CLAIMS.fit([cell.strip().strip('"') for cell in re.split(_SEPARATORS, line)]):
            break
    return None


def _is_debate_row(row: list[str]) -> bool:
    mark = row[3].casefold() if len(row) >= _LEAST_CELLS else ""
    return bool(re.fullmatch(r"n/a|claim.?number", mark)) or (mark.isdecimal() and len(row) > _LEAST_CELLS)


def _cells(line: str, separator: str) -> list[str]:
    if separator != "\t":
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    # The originals quote nothing, and a speaker's quotation may open on one line and close on another.
    row = [cell.strip() for cell in line.split("\t")]
    return [match[1].replace('""', '"') if (match := _QUOTED.fullmatch(cell)) else cell for cell in row]


def _sentences_by_claim(file: TextFile, separator: str, problems: Problems) -> dict[int, list[_Sentence]]:
    claims: dict[int, list[_Sentence]] = {}
    last_line = 0
    for row, text in enumerate(file.lines(), 1):
        given = _cells(text, separator)
        line, speaker, said, mark, claim, label, *rest = given + [""] * 6
        if not line.isdecimal():
            if mark.isdecimal():
                problems.add("has a claim number but no line number", row)
            continue
        try:
            if int(line) == 1 and last_line > 1 and claims:
                raise ValueError("starts a second debate. Keep each debate in a file of its own")
            last_line = int(line)
            if len(given) < _LEAST_CELLS:
                raise ValueError(f"should have {_CELLS}, on one line")
            if number := cells.whole_number(mark):
                if not cells.word(claim) or any(rest):
                    raise ValueError(f"should have {_CELLS}")
                sentence = _Sentence(row, line, speaker, said, claim, cells.label(label))
                claims.setdefault(number, []).append(sentence)
        except ValueError as error:
            problems.add(str(error), row)
    return claims


def _claim(debate: str, number: int, sentences: list[_Sentence], problems: Problems) -> list[Any]:
    labels = {sentence.label for sentence in sentences} - {None}
    if len(labels) > 1:
        problems.add(f"give claim {number} different labels", *(sentence.row for sentence in sentences))
    if len({plain(sentence.claim) for sentence in sentences}) > 1:
        progress.note(f"{problems.file}: claim {number} is worded in more than one way; the first was kept.")
    return [
        f"{debate}-{number}",
        cells.tidy_text(sentences[0].claim),
        next(iter(labels), None),
        cells.tidy_text(sentences[0].speaker),
        debate,
        number,
        " ".join(sentence.line for sentence in sentences),
        cells.tidy_text(" ".join(sentence.said for sentence in sentences)),
    ]


def _debate_name(file: str, first_claim: str) -> str:
    """Return the prefix of a debate's ids: its file's name, or a hash for a pipe. Claim numbers repeat."""
    if Path(file).is_file() and not file.startswith(("/dev/", "/proc/")):
        return plain(re.sub(r"(\.(txt|tsv|csv|gz|zip))+$", "", Path(file).name, flags=re.IGNORECASE))
    return "debate-" + hashlib.sha256(first_claim.encode()).hexdigest()[:8]
