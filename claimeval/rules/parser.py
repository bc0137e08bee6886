"""Reads one rule file into its statements."""

import re
from dataclasses import dataclass

from lark import Token

from claimeval.corpus import DOMAIN
from claimeval.errors import LimitError
from claimeval.rules.formulas import Formulas, Node
from claimeval.rules.pattern import OUTCOME_LABELS, outcomes_of, parse_pattern, refuse_outcome
from claimeval.rules.predicates import (
    VALUE,
    File,
    Kinds,
    Origin,
    Predicate,
    Property,
    Relationship,
    Signal,
    kind_named,
)
from claimeval.rules.source import Hint, Source, unquoted
from claimeval.rules.syntax import Place, Rule

MAX_CHARACTERS = 100_000
MAX_TERMS = 8
MIN_WEIGHT = 1e-9

_HINTS = (
    Hint(r"<-|<=", r">", "there is no two-way arrow. Write a rule for each direction, or use `=`."),
    Hint(r"=", r">", "write an implication as `->`."),
    Hint(r"", r"=>", "write an implication as `->`."),
    Hint(r"\.\s*", r"\^", "a hard rule takes no exponent."),
    Hint(r"", r"\^", "the exponent is `^1` or `^2`, and needs a weight before the rule, as in `1:`."),
    Hint(r"\.?", r"\.\d", "write a number with its leading zero, as in `0.5`."),
    Hint(r"\d", r",\d", "write a number with a decimal point, as in `0.5`."),
    Hint(r":[^\n]*", r"\.\s*(\n|\Z|//|#|\{)", "a rule has a weight or a closing full stop, not both."),
    Hint(r"[(,]\s*", r"\d", 'constants are quoted, numbers too, as in `"7"`.'),
    Hint(r"[(,]\s*[\w-]+", r"[.-]\w", 'constants are quoted, as in `"news.example"`.'),
    Hint(r"", r"[“”‘’]", "use straight quotes."),
    Hint(r"", r"[\"'`]([^\"'`\n]*)(\n|\Z)", "this quote is never closed."),
    Hint(r"", r"/\*", "this comment is never closed."),
    Hint(r"\b(?i:and|or|not)\s+", r"\w", "write and, or and not as `&`, `|` and `!`."),
    Hint(r"", r"[<>][^-=<>]", "compare with `<=`, `>=` or `=`."),
    Hint(
        r"(\A|\n)[^:\n]*[)\d]\s*",
        r"\s*(\Z|[\d.]+\s*:)",
        "give the rule a weight (`1: ...`) or a closing full stop.",
    ),
)


@dataclass(frozen=True)
class Directive:
    """A name after `include` or `settle`."""

    keyword: str
    name: str
    place: Place


Statement = Rule | Predicate | Directive


def read_statements(text: str, file: str) -> list[Statement]:
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"{file} has {len(text):,} characters; a rule file may have {MAX_CHARACTERS:,}.")
    source = Source(re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")), Place(file, 1, 1))
    reader = _Reader(source)
    return [statement for node in source.parse("rules", _HINTS).children for statement in reader.read(node)]


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._lines = ["", "", *source.text.split("\n")]
        self._formulas = Formulas(source)

    def read(self, node: Node) -> list[Statement]:
        if node.data in ("include", "settle"):
            return [
                Directive(str(node.data), str(name), self._source.place_of(name)) for name in node.children
            ]
        return [self._declaration(node) if node.data == "declaration" else self._rule(node)]

    def _rule(self, node: Node) -> Rule:
        place = self._source.place_of(node)
        weight, exponent, start = None, None, node.meta.start_pos
        if node.data == "weighted":
            token, formula, exponent, *filters = node.children
            weight, start = self._formulas.number(token), token.end_pos
            if weight < MIN_WEIGHT and weight != 0:
                raise place.error(f"a weight is 0 or at least {MIN_WEIGHT:g}; negate the rule instead.")
        else:
            formula, *filters = node.children
        above = self._lines[place.line].strip()
        return Rule(
            self._formulas.formula(formula, filters),
            weight,
            squared=exponent is not None and exponent.endswith("2"),
            body=self._source.text[start : node.meta.end_pos].strip(),
            comment=above.lstrip("/# ") if above.startswith(("//", "#")) else "",
            place=place,
        )

    def _declaration(self, node: Node) -> Predicate:
        role, name, labels, source, bounds = node.children
        place = self._source.place_of(node)
        inferred = role.children[0] != "observed"
        kinds = tuple(map(kind_named, labels.children))
        if len(kinds) > MAX_TERMS:
            raise place.error(f"a predicate has at most {MAX_TERMS} terms.")
        if source is None and not inferred:
            raise place.error(
                f"say where {name} comes from: `from property`, `relationship`, `cypher` or `file`."
            )
        low, high = map(self._bound, bounds.children) if bounds else (0.0, 1.0)
        if low >= high:
            raise place.error("a range goes from the smaller number to the larger.")
        spellings = tuple(map(str, labels.children))
        return Predicate(
            str(name),
            (kinds,),
            self._origin(source, spellings, kinds, inferred) if source else None,
            inferred,
            stored=role.children[0] == "inferred",
            low=low,
            high=high,
            text=self._source.text[node.meta.start_pos : node.meta.end_pos],
            place=place,
        )

    def _bound(self, node: Node) -> float:
        minus, number = node.children
        return self._formulas.number(number) * (-1 if minus else 1)

    def _origin(self, node: Node, labels: tuple[str, ...], kinds: Kinds, inferred: bool) -> Origin:
        place = self._source.place_of(node)
        if node.data == "signal":
            return Signal()
        token = node.children[0]
        if node.data == "cypher":
            return self._pattern(token, kinds)
        name = unquoted(token) if token.type == "STRING" else str(token)
        if not name.isprintable() or not name or not kinds:
            raise place.error("this needs a name, and a predicate with at least one term.")
        if node.data == "file":
            return File(name, labels)
        if node.data == "relationship":
            if len(kinds) != 2:
                raise place.error("a relationship backs a predicate with two terms: its start and its end.")
            for label in labels:
                refuse_outcome(label, place, OUTCOME_LABELS)
            if kinds == (DOMAIN, DOMAIN):
                refuse_outcome(name, place, frozenset({"FOLLOWS"}))
            return Relationship(name, labels)
        has_text_term = kinds[1:] == (VALUE,) and not inferred
        if kinds[0] == VALUE or (len(kinds) > 1 and not has_text_term):
            raise place.error(
                "a property backs a predicate on one Claim, Evidence, Webpage or Domain. "
                "If observed, a second term may stand for the property's text."
            )
        refuse_outcome(name, place, outcomes_of(kinds[0]))
        return Property(name)

    def _pattern(self, token: Token, kinds: Kinds) -> Origin:
        place = self._source.place((token.start_pos or 0) + 1)
        pattern = parse_pattern(Source(token[1:-1], place))
        if not kinds or len(pattern.results) - len(kinds) not in (0, 1):
            raise place.error(f"RETURN the predicate's {len(kinds)} terms and, if you like, then its value.")
        return pattern
