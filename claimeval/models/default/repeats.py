"""Finds claims that repeat or negate each other, by their words alone."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from claimeval.corpus import CLAIM, Corpus, Floats, Ints, Mask

MOST_LISTED = 100

_CONTRACTIONS = {"won't": "will not", "can't": "can not", "cannot": "can not", "n't": " not"}
_CONTRACTION = re.compile("|".join(_CONTRACTIONS))
_DENIAL = re.compile(r"it(?: is|'s) (?:false|not true|untrue|not the case) that (.+)")
_NEGATIVE = re.compile(r"(.+?) (?:(do|does|did) not (\w+)|not\b)(.*)")
# With any of these, a claim and the same words with "not" can both be true, or both false.
_NOT_SIMPLE = re.compile(
    r"^an? |\b(?:some\w*|many|several|few|often|may|might|and|or|but|if|when|because|that|who|which|only"
    r"|said|says?|claims?|claimed|thinks?|believes?|not .* not)\b"
)
_FIRST_PERSON = re.compile(r"\b(?:i|me|my|we|us|our)\b")


@dataclass(frozen=True)
class Repeats:
    """Arrays have a value for each claim."""

    first: Ints
    """The row of the claim that stands for it and its repeats and negations: a labelled one, if any is."""
    sign: Ints
    """-1 if it negates that claim, else 1."""

    @classmethod
    def none(cls, corpus: Corpus) -> Self:
        return cls(np.arange(corpus.count(CLAIM)), np.ones(corpus.count(CLAIM), dtype=np.int64))

    @classmethod
    def find(cls, corpus: Corpus) -> Self:
        """Claims with different dates, or in a group, are never repeats. Nor is "I" from two speakers."""
        columns = (corpus.column(CLAIM, name) for name in ("text", "date", "speaker", "group"))
        rows = defaultdict[tuple[str, str], list[int]](list)
        for row, (text, date, speaker, group) in enumerate(zip(*columns, strict=True)):
            if text and not group and (words := _normalised(text)):
                rows[words, f"{date} {speaker if speaker and _FIRST_PERSON.search(words) else ''}"].append(
                    row
                )
        repeats = cls.none(corpus)
        for words, context in [key for key in rows if "not" in key[0] or key[0].startswith("it")]:
            positive = next((key for form in _positives(words) if (key := (form, context)) in rows), None)
            if positive:
                negations = rows.pop((words, context))
                repeats.sign[negations] = -1
                rows[positive] += negations
        unlabelled = ~corpus.labelled
        for members in rows.values():
            if len(members) > 1:
                repeats.first[members] = min(members, key=lambda row: (unlabelled[row], -repeats.sign[row]))
        return cls(repeats.first, repeats.sign * repeats.sign[repeats.first])

    @property
    def is_first(self) -> Mask:
        return np.asarray(self.first == np.arange(len(self.first)))

    def spread(self, chances: Floats) -> Floats:
        """Each claim's chance, from that of the claim that stands for it."""
        return np.where(self.sign > 0, chances[self.first], 1 - chances[self.first])

    def counted_labels(self, label: Floats) -> Floats:
        """One label for each set of repeats, and none where their labels disagree."""
        disagree = np.bincount(self.first, np.abs(label - self.spread(label)) > 0, len(label)) > 0
        return np.where(self.is_first & ~disagree, label, np.nan)

    def links(self, label: Floats) -> tuple[tuple[Ints, Ints], tuple[Ints, Ints]]:
        """The pairs that must be equally true, and those that must be opposite."""
        follows_label = ~np.isnan(self.counted_labels(label))[self.first]
        unlabelled = np.isnan(label) & ~self.is_first
        free = unlabelled & np.isnan(label[self.first])
        negated = np.bincount(self.first, self.sign < 0, len(label))[self.first] > 0
        linked = (unlabelled & follows_label) | (free & negated)
        same, opposite = np.flatnonzero(linked & (self.sign > 0)), np.flatnonzero(linked & (self.sign < 0))
        return (self.first[same], same), (self.first[opposite], opposite)

    def listed(self) -> Iterator[tuple[int, list[int], list[int]]]:
        """Each claim that has repeats or negations, with some of each."""
        members = defaultdict[tuple[int, int], list[int]](list)
        rows = np.flatnonzero(np.bincount(self.first)[self.first] > 1)
        keys = list(zip(self.first[rows].tolist(), self.sign[rows].tolist(), strict=True))
        for row, key in zip(rows.tolist(), keys, strict=True):
            members[key].append(row)
        for row, (first, sign) in zip(rows.tolist(), keys, strict=True):
            same = [other for other in members[first, sign][:MOST_LISTED] if other != row]
            yield row, same, members[first, -sign][:MOST_LISTED]


def _normalised(text: str) -> str:
    words = " ".join(str(text).casefold().replace("’", "'").split()).rstrip(".! ")
    return _CONTRACTION.sub(lambda found: _CONTRACTIONS[found[0]], words)


def _positives(words: str) -> list[str]:
    """The ways to spell the claim that an English sentence denies. None if it is not a plain denial."""
    if denial := _DENIAL.fullmatch(words):
        return [denial[1]]
    negative = _NEGATIVE.fullmatch(words)
    if not negative or _NOT_SIMPLE.search(words):
        return []
    subject, auxiliary, verb, rest = negative.groups()
    if not auxiliary:
        return [subject + rest]
    forms = {
        "do": [verb],
        "does": [f"{verb}s", f"{verb}es", f"{verb[:-1]}ies", *["has"] * (verb == "have")],
        "did": [
            f"{verb}d",
            f"{verb}ed",
            f"{verb[:-1]}ied",
            f"{verb}{verb[-1]}ed",
            *["had"] * (verb == "have"),
        ],
    }
    return [f"{subject} {form}{rest}" for form in (*forms[auxiliary], f"{auxiliary} {verb}")]
