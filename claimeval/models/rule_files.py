"""Rule files on disk, and as a category remembers them."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

from claimeval.errors import InputError, LimitError
from claimeval.rules import Program, parse
from claimeval.rules.parser import MAX_CHARACTERS
from claimeval.rules.predicates import File
from claimeval.rules.program import shipped_files


def load_rules(name: str | Path) -> Program:
    """The rule file at a path, or else the shipped one of that name, with the files that it names."""
    path = Path(name)
    if not path.exists() or path.is_dir():
        if str(name) not in shipped_files():
            raise InputError(
                f"There is no rule file {name}. These come with ClaimEval: {', '.join(shipped_files())}."
            )
        path = shipped_files()[str(name)]
    program = parse(_text(path), path.name)
    tables = {}
    for predicate in program.predicates.values():
        if isinstance(predicate.origin, File):
            from claimeval.files.atoms import read_atoms

            folder = path.parent
            fractions = (predicate.low, predicate.high) == (0, 1)
            tables[predicate.key] = read_atoms(
                folder / predicate.origin.path, predicate.name, predicate.origin.labels, fractions
            )
    return replace(program, tables=tables)


@cache
def shipped_rules(name: str) -> Program:
    return parse(shipped_files()[name].read_text(encoding="utf-8"), f"{name}.psl")


def packed(program: Program) -> bytes:
    return json.dumps({"file": program.file, "text": program.text, "tables": program.tables}).encode()


def unpacked(data: bytes) -> Program:
    stored = json.loads(data)
    return replace(parse(stored["text"], stored["file"]), tables=stored["tables"])


def _text(path: Path) -> str:
    from claimeval.files.lines import encoding_of

    with path.open("rb") as file:
        data = file.read(4 * MAX_CHARACTERS + 1)
    if len(data) > 4 * MAX_CHARACTERS:
        raise LimitError(f"{path} is longer than the limit of {MAX_CHARACTERS:,} characters for a rule file.")
    try:
        return "\n".join(data.decode(encoding_of(data)).splitlines()) + "\n"
    except ValueError as error:
        raise InputError(f"{path} is not text. Save it as UTF-8.") from error
