"""Reads fact-checkers' ratings, such as "Pants on Fire", as labels."""

import re
from collections.abc import Mapping
from typing import Any

from claimeval.errors import InputError
from claimeval.files import cells, limits
from claimeval.files.problems import shown

NO_LABEL = "none"
# Ratings that do not say whether the claim itself holds give no label.
RATINGS = {
    "true": "mostly true, correct, mostly correct, accurate, mostly accurate, correct attribution, legit, "
    "geppetto checkmark, cierto, richtig, prawda, doğru, benar, صحيح, правда",
    "half-true": "mixture, mixed, partly true, partially true, partly false, partially false, half right, "
    "half false, two pinocchios, verdad a medias, teilweise falsch, teilweise richtig",
    "false": "mostly false, barely true, pants on fire, pants fire, incorrect, inaccurate, wrong, not true, "
    "untrue, fake, fake news, hoax, scam, fabricated, misattributed, three pinocchios, four pinocchios, "
    "falsa, bulo, errado, infox, fałsz, yanlış, salah, hoaks, خطأ, زائف, фейк, неправда, गलत, झूठ",
    NO_LABEL: "unproven, unverified, unverifiable, unsupported, unsubstantiated, unfounded, no evidence, "
    "undetermined, disputed, misleading, missing context, needs context, out of context, miscaptioned, "
    "altered, exaggerated, outdated, satire, labeled satire, legend, research in progress, one pinocchio, "
    "full flop, half flip, no flip, not enough evidence, engañoso, enganoso, trompeur, irreführend, مضلل",
}


class Scale:
    """Reads one file's labels. `chosen` has the user's labels for ratings, which come before ours."""

    def __init__(self, chosen: Mapping[str, str | None]) -> None:
        self._chosen = {_key(words): _checked(words, label) for words, label in chosen.items()}
        self.used: dict[str, str | None] = {}
        """The ratings met so far, each with its label, or None if it is unknown."""

    def label(self, cell: Any) -> str | None:
        """Return a label, NO_LABEL for a rating that gives none, or None for an empty cell."""
        if (words := self.ruling(cell)) is None:
            return cells.label(cell)
        key = _key(words)
        label = self.used[words] = self._chosen.get(key) or _LABELS.get(key)
        if label is None:
            raise ValueError(
                f"{shown(words)} is not one of true, false, half-true, or empty, nor a rating that is known. "
                "Say which label it means (--scale WORDS=LABEL)"
            )
        return label

    def ruling(self, cell: Any) -> str | None:
        """Return the cell's own words, unless they are empty or a plain label."""
        words = cells.name(cell, limits.CELL_CHARACTERS)
        return (
            words if words and (_key(words) in self._chosen or not cells.fits(cells.label, words)) else None
        )


def is_rating(cell: Any) -> bool:
    """Return whether a cell holds a label or a built-in rating."""
    return _key(cell) in _LABELS or cells.fits(cells.label, cell)


def _key(words: Any) -> str:
    return re.sub(r"[\s_‐–-]|[.!]+$", "", cells.as_text(words).casefold())


def _checked(words: str, label: str | None) -> str:
    try:
        return cells.label(label) or NO_LABEL
    except ValueError:
        raise InputError(
            f"The rating {shown(words)} must mean true, false, half-true or none, not {shown(label)}."
        ) from None


_LABELS = {_key(words): label for label, known in RATINGS.items() for words in known.split(",")}
