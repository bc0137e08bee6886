"""Reads an import's choices of columns, scale and sheets, which the command and an upload write alike."""

from collections.abc import Iterable

from claimeval.errors import InputError

FORMS = {"column": "FIELD=HEADING", "scale": "WORDS=LABEL", "sheet": "KIND=NAME"}


def read_choices(option: str, texts: Iterable[str]) -> dict[str, str]:
    """A heading or a sheet's name may hold an equals sign, and so may a rating's words."""
    choices = {}
    for text in filter(None, texts):
        name, sign, value = text.rpartition("=") if option == "scale" else text.partition("=")
        if not sign:
            raise InputError(f"The {option} {text[:80]!r} should be {FORMS[option]}.")
        choices[name.strip()] = value
    return choices
