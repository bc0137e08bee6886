"""Reports which column of a file was taken for which field, and finds the choices that could be wrong."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial
from typing import Any

from claimeval.files import cells
from claimeval.files.layouts import EVIDENCE, Layout, spelling
from claimeval.files.problems import examples, shown
from claimeval.files.scales import is_rating

_CLAIM_HEADINGS = ("claim", "claimtext", "statement")
_LOOKS_LIKE: dict[str, tuple[re.Pattern[str], Callable[[Any], bool]]] = {
    "label": (re.compile("rating|ruling|verdict|veracity|truth"), is_rating),
    "stance": (re.compile("label|position|verdict|agreement"), partial(cells.fits, cells.stance)),
}


@dataclass
class FileReport:
    """How one file of an import was read."""

    kind: str
    name: str
    fields: list[str]
    """The fields that a file of this kind can have."""
    headings: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    """The heading that was taken for each field."""
    unused: list[str] = field(default_factory=list)
    """Headings that were taken for no field. Claims and passages keep these as properties of their own."""
    suggested: dict[str, str] = field(default_factory=dict)
    """For a field that has no column, an unused one that looks like it."""
    scale: dict[str, str | None] = field(default_factory=dict)
    """Each rating in the label column, with its label: `none` if it gives none, and None if it is unknown."""
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)

    def add(self, headings: Sequence[str], names: Sequence[str]) -> None:
        """Record a header, given the property that each of its cells stands for."""
        for heading, name in zip(headings, names, strict=True):
            if heading.strip() and heading not in self.headings:
                self.headings.append(heading)
                if name in self.fields:
                    self.columns.setdefault(name, heading)
                else:
                    self.unused.append(heading)


def doubts(report: FileReport, layout: Layout, names: Collection[str]) -> Iterator[str]:
    """Yield reasons not to import the file as it was read. `names` has the properties of all its columns."""
    for name, heading in layout.chosen.items():
        if heading and name not in report.columns:
            yield f"There is no column {shown(heading)} for {name}. It has {examples(report.headings)}"
    if layout.kind != "claims" or "text" in layout.chosen or layout.is_export(names):
        return
    text = report.columns.get("text", "")
    signs = {*EVIDENCE.names(report.headings)} & {"claim_id", "url", "stance"}
    if spelling(text) != "text" and (text or "stance" not in signs):
        return
    claims = [heading for heading in report.unused if spelling(heading) in _CLAIM_HEADINGS]
    if text and claims and signs - {"claim_id"}:
        yield (
            f"Both {shown(claims[0])} and {shown(text)} could hold the claim's text, since "
            f"the file has columns of evidence too. Say which does (--column claims.text={claims[0]})"
        )
    elif len(signs) > 1:
        yield (
            f"It looks like a file of evidence, since it has {' and '.join(sorted(signs))}. Import it as "
            f"evidence, or confirm that it holds claims (--column claims.text={text})"
        )


def suggestions(report: FileReport, layout: Layout, samples: Mapping[str, Sequence[Any]]) -> dict[str, str]:
    """For fields with no column, return unused headings that look like them. `samples` has their cells."""
    absent = [name for name in layout.columns if name not in report.columns and name not in layout.chosen]
    found = {
        name: heading
        for heading in report.unused
        for name in get_close_matches(spelling(heading), absent, n=1, cutoff=0.8)
    }
    for name, (title, fits) in _LOOKS_LIKE.items():
        likeness = {
            heading: bool(title.search(spelling(heading))) + 1.5 * sum(map(fits, filled)) / len(filled)
            for heading, sample in samples.items()
            if (filled := [cell for cell in sample if not cells.is_missing(cell)])
        }
        if name in absent and max(likeness.values(), default=0) >= 1:
            found.setdefault(name, max(likeness, key=likeness.__getitem__))
    return found
