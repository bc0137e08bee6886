"""Cypher patterns in rule files.

None of the user's text reaches the server as written. It is parsed as a read-only subset of Cypher and
written out again, with names quoted, strings as parameters and our four labels kept to one category.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lark import Token, Tree

from claimeval.corpus import DOMAIN, KEY_OF_KIND
from claimeval.rules.source import Hint, Source, unquoted
from claimeval.rules.syntax import Place

FUNCTIONS = frozenset(
    "abs ceil coalesce date duration exp floor left log replace right round size split sqrt substring "
    "toBoolean toFloat toInteger toLower toString toUpper trim type".lower().split()
)
# Reading these would feed a run its own results, and show cross-validation the labels that it hides.
OUTCOMES = frozenset(
    {"label", "verdict", "model_verdict", "score", "score_before_rules", "held_out", "credibility"}
    | {"probability", "probability_half_true", "probability_false", "moved_by"}
    | {"model_decided_by", "model_repeats", "model_negates"}
    | {
        f"signal_{name}"
        for name in ("passages", "phrasing", "sites", "results", "wording", "length", "speaker", "half_true")
    }
)
# Kept apart, since a user's own column on a claim or a passage may have such a name.
DOMAIN_OUTCOMES = OUTCOMES.union(
    ("credibility_low", "credibility_high", "labelled_claims", "standing", "weight_for", "weight_against"),
    ("record", "experienced", "follows", "follow_rates", "class_factors"),
)
# The first four mirror a claim's verdict, and so its label. The others record labels and results.
OUTCOME_LABELS = frozenset({"True", "False", "HalfTrue", "Conflicting", "Change", "Run", "Atom"})

_HINTS = (
    Hint("", "", "a pattern has only MATCH, WHERE and RETURN, as in `MATCH (c:Claim) WHERE ... RETURN c`."),
)


@dataclass(frozen=True)
class Pattern:
    clauses: str
    results: tuple[str, ...]
    parameters: Mapping[str, str] = field(default_factory=dict)


def outcomes_of(kind: str) -> frozenset[str]:
    return DOMAIN_OUTCOMES if kind == DOMAIN else OUTCOMES


def refuse_outcome(name: str, place: Place, outcomes: frozenset[str]) -> None:
    if name in outcomes:
        raise place.error(f"a rule cannot read `{name}`. Use PosClaim, NegClaim, Correct or Credible.")


def parse_pattern(source: Source) -> Pattern:
    writer = _Writer(source)
    parts = [child for child in source.parse("pattern", _HINTS).children if isinstance(child, Tree)]
    clauses = "\n".join(writer.write(match) for match in parts[:-1])
    results = tuple(writer.write(result) for result in parts[-1].children[::2])
    return Pattern(clauses, results, writer.parameters)


class _Writer:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.parameters: dict[str, str] = {}

    def write(self, part: Tree[Token] | Token | None) -> str:
        if part is None:
            return ""
        if isinstance(part, Token):
            return self._token(part)
        name = str(part.children[0])
        if part.data == "function":
            if name.lower() not in FUNCTIONS:
                raise self.source.place_of(part).error(
                    f"`{name}` is not allowed in a pattern. These are: {', '.join(sorted(FUNCTIONS))}."
                )
            return name
        if part.data == "key":
            refuse_outcome(name, self.source.place_of(part), DOMAIN_OUTCOMES)
        if part.data == "label":
            refuse_outcome(str(part.children[1]), self.source.place_of(part), OUTCOME_LABELS)
        if part.data == "node":
            return self._node(part)
        if part.data == "relationship":
            return self._relationship(part)
        joiner = "" if part.data in ("path", "label") else " "
        return joiner.join(map(self.write, part.children))

    def _token(self, token: Token) -> str:
        if token.type == "STRING":
            name = f"text{len(self.parameters)}"
            self.parameters[name] = unquoted(token)
            return f"${name}"
        return f"`{token}`" if token.type == "NAME" else str(token)

    def _relationship(self, relationship: Tree[Token]) -> str:
        """It never matches FOLLOWS between sources, which an evaluation finds from the labels."""
        parts = list(map(self.write, relationship.children))
        if ":" in parts and "`FOLLOWS`" not in parts:
            return "".join(parts)
        if "[" not in parts:
            parts.insert(parts.index("-") + 1, "]")
            parts.insert(parts.index("]"), "[")
        if not parts[place := parts.index("[") + 1].startswith("`"):
            parts.insert(place, f"`edge {relationship.meta.start_pos}`")
        edge = parts[place]
        parts.insert(parts.index("]"), f" WHERE NOT ({edge}:FOLLOWS AND startNode({edge}):Domain)")
        return "".join(parts)

    def _node(self, node: Tree[Token]) -> str:
        _, name, label, properties, _ = node.children
        key = KEY_OF_KIND.get(str(label.children[1])) if isinstance(label, Tree) else None
        variable = self.write(name) or f"`node {node.meta.start_pos}`"
        # Neo4j uses the index on (category, key) only when the key is mentioned.
        scope = f" WHERE {variable}.category = $category AND {variable}.{key} IS NOT NULL" if key else ""
        return f"({variable}{self.write(label)}{self.write(properties)}{scope})"
