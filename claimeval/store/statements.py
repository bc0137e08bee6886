"""Loads the statements under `cypher/`."""

from functools import cache
from importlib.resources import files
from string import Template


class _Blanks(Template):
    delimiter = "@"


@cache
def statement(name: str, /, **blanks: str) -> str:
    """The text of `cypher/NAME.cypher`, with each `@blank` filled in.

    Blanks are for labels, types and property names that the code chose. Users' text goes in parameters.
    """
    text = files("claimeval.cypher").joinpath(f"{name}.cypher").read_text(encoding="utf-8")
    return _Blanks(text).substitute(blanks)


def quoted(identifier: str) -> str:
    """A label, type or property name as Cypher text that can mean nothing else."""
    # Cypher expands \u escapes before it looks for the closing backtick.
    return "`" + identifier.replace("\\", "").replace("`", "``") + "`"
