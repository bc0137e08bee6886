"""Loads the statements under `cypher/`."""

from functools import cache
from importlib.resources import files
from string import Template


class _Blanks(Template):
    delimiter = "@"
    braceidpattern = r"\w+/\w+"


@cache
def statement(name: str, /, **blanks: str) -> str:
    """The text of `cypher/NAME.cypher`, with each `@blank` filled in and each `@{folder/name}` included.

    Blanks are for labels, types and property names that the code chose. Users' text goes in parameters.
    """
    text = _Blanks(files("claimeval.cypher").joinpath(f"{name}.cypher").read_text(encoding="utf-8"))
    included = {part: statement(part).rstrip() for part in text.get_identifiers() if "/" in part}
    return text.substitute(included | blanks)


def quoted(identifier: str) -> str:
    """A label, type or property name as Cypher text that can mean nothing else."""
    # Cypher expands \u escapes before it looks for the closing backtick.
    return "`" + identifier.replace("\\", "").replace("`", "``") + "`"
