"""The columns of each kind of file, and how a header's spellings map to them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any

from claimeval.files import limits
from claimeval.files.cells import as_text

# Properties that ClaimEval keeps for itself. Exports leave them out, and imports ignore them.
INTERNAL = (
    *("edited", "held", "imported_label", "confirmed_label", "predicted_by", "inherited"),
    *("search_key", "searched_with", "found_with", "documents_stamp", "refreshing"),
    *("search_exclude", "search_before"),
)


@dataclass(frozen=True)
class Layout:
    """The columns of one kind of file, for import and for export."""

    kind: str
    columns: tuple[str, ...]
    needs: tuple[tuple[str, ...], ...] = ()
    """A header has at least one column of each of these sets."""
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Other names for a column, best first. One counts only if the column's own name is absent."""
    computed: tuple[str, ...] = ()
    """Results that every export has. A model's own columns go before the last, so imports know them."""
    derived: tuple[str, ...] = ()
    """Properties that gathering and some models write. Exports have them if set; imports ignore them."""
    private: tuple[str, ...] = ()
    """Properties that only the model can read. Exports leave them out."""
    headerless: tuple[str, ...] = ()
    """The columns of a file that has no header, if it may have none."""
    chosen: Mapping[str, str] = field(default_factory=dict)
    """The heading that the user chose for a column. An empty one leaves that column out."""

    def names(self, header: Sequence[Any]) -> list[str]:
        """Return the property that each cell of a header stands for. It is empty for a cell with no name."""
        names = [f"given_{name}" if name in self.chosen else name for name in map(property_name, header)]
        spellings = list(map(spelling, header))
        chosen = {column: spelling(heading) for column, heading in self.chosen.items()}
        for column in self.columns:
            usual = [s for s in (spelling(column), *self.aliases.get(column, ())) if s not in chosen.values()]
            for wanted in filter(None, [chosen[column]] if column in chosen else usual):
                if wanted in spellings:
                    names = [column if s == wanted else n for n, s in zip(names, spellings, strict=True)]
                    break
        return names

    def lacks(self, names: Collection[str]) -> list[str]:
        """Return the required columns that are not among `names`."""
        return [choices[0] for choices in self.needs if not any(name in names for name in choices)]

    def fit(self, header: Sequence[Any]) -> int:
        """Return how many of this layout's columns a row names, or 0 if it cannot be the header."""
        names = self.names(header)
        return 0 if self.lacks(names) else len(set(names) & set(self.columns))

    def ignored(self, names: Sequence[str], computed: Collection[str]) -> set[str]:
        """Return those of a header's names that ClaimEval computes itself, and so does not import."""
        ignored = {*self.computed, *computed, *self.derived, *INTERNAL}
        return ignored.union(self._added_by_model(names)).intersection(names).difference(self.columns)

    def exported(self, names: Collection[str], computed: Sequence[str]) -> list[str]:
        """Return an export's columns: this layout's, the user's own among `names`, and the computed ones."""
        added = [name for name in computed if name not in (*self.columns, *self.computed, *self.private)]
        own = set(names).difference(self.columns, self.computed, added, self.private, INTERNAL, ["category"])
        return [*self.columns, *sorted(own), *self.computed[:-1], *added, self.computed[-1]]

    def is_export(self, names: Collection[str]) -> bool:
        return bool(self.computed) and set(self.computed) <= set(names)

    def _added_by_model(self, names: Sequence[str]) -> Sequence[str]:
        """Return the columns that stand where `exported` puts a model's own, if the header has that place."""
        if not self.is_export(names):
            return ()
        *leading, last = self.computed
        start = names.index(leading[0])
        end = start + len(leading)
        return names[end : names.index(last)] if list(names[start:end]) == leading else ()


CLAIMS = Layout(
    "claims",
    ("id", "text", "label", "speaker", "date", "group"),
    needs=(("text", "id"),),
    aliases={
        "id": ("claimid",),
        "text": ("claimtext", "claim", "statement", "claimreviewed"),
        "speaker": ("claimant",),
    },
    computed=("score", "probability", "verdict", "model_verdict"),
    derived=(
        *("search_status", "search_detail", "searched_at", "unread_urls", "unread_reasons"),
        *("held_out", "score_before_rules", "moved_by", "probability_false", "probability_half_true"),
        *("signal_wording", "signal_length", "signal_speaker", "signal_passages", "signal_phrasing"),
        *("signal_sites", "signal_results", "signal_half_true", "model_decided_by", "model_repeats"),
        "model_negates",
    ),
)
EVIDENCE = Layout(
    "evidence",
    ("claim_id", "url", "id", "text", "title", "stance", "strength", "engine", "rank", "date"),
    needs=(("claim_id",), ("url",)),
    aliases={
        "claim_id": ("claim",),
        "url": ("sourceurl", "link", "source"),
        "id": ("evidenceid",),
        "text": ("evidencetext", "passage", "snippet", "quote", "evidence"),
    },
    computed=("domain", "credibility", "predicted_stance"),
    derived=("predicted_confidence", "predicted_quote"),
)
ASSERTIONS = Layout(
    "assertions",
    ("source", "object", "value", "label"),
    needs=(("source",), ("object",), ("value",)),
    aliases={
        "source": ("worker", "url", "site"),
        "object": ("task", "item", "question"),
        "value": ("answer",),
    },
)
ANSWERS = Layout("answers", ("object", "value"), computed=("probability",))
PAGES = Layout(
    "pages", ("url",), needs=(("url",),), computed=("domain", "rating", "unresolved", "credibility")
)
_DOMAIN_ALIASES = {"domain": ("site", "host", "url", "source", "name")}
RATINGS = Layout("ratings", ("domain", "rating"), needs=(("domain",),), aliases=_DOMAIN_ALIASES)
RANKS = Layout(
    "ranks",
    ("rank", "domain"),
    needs=(("rank",), ("domain",)),
    aliases={**_DOMAIN_ALIASES, "rank": ("globalrank",)},
    headerless=("rank", "domain"),
)
DOMAINS = Layout(
    "domains",
    ("name", "trust", "rating", "rank"),
    computed=("platform", "credibility"),
    private=("record", "class_factors"),
)
KINDS = {layout.kind: layout for layout in (CLAIMS, EVIDENCE, RATINGS, RANKS, ASSERTIONS)}
"""The files that an import takes."""


def property_name(cell: Any) -> str:
    """Return a heading as the name of a node's property: `Checked By` becomes `checked_by`."""
    name = re.sub(r"\W+", "_", unicodedata.normalize("NFKC", as_text(cell)).lower()).strip("_")
    # `category` ties a node to its graph.
    return "given_category" if name == "category" else name[: limits.COLUMN_NAME_CHARACTERS].rstrip("_")


def spelling(heading: Any) -> str:
    """Return a heading without what does not count: letter case, spaces and punctuation."""
    return property_name(heading).replace("_", "")


def distinct(names: Sequence[str]) -> list[str]:
    """Rename the second use of a name to `name_2`, and so on. Empty names stay empty."""
    result: list[str] = []
    for name in names:
        numbered = (f"{name}_{number}" for number in count(2))
        result.append(name and next(choice for choice in chain([name], numbered) if choice not in result))
    return result


def computed_names(computed: Collection[str], kind: str) -> list[str]:
    """Return one kind's properties among a category's `computed`, which holds them as Kind.name."""
    names = {name.partition(".")[2] for name in computed if name.startswith(f"{kind}.")}
    return sorted(name for name in names if not name.isupper())  # a relationship has no column


def repeated(names: Sequence[str]) -> list[str]:
    return sorted(name for name, times in Counter(names).items() if name and times > 1)
