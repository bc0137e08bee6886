"""Compiles the predicates in rules to the Cypher that grounds them.

Each query returns one record of columns, which is ten times as fast as a record for each row. Rules
with the same pattern get the same text, so it runs once.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, KEY_OF_KIND, WEBPAGE
from claimeval.rules import Program
from claimeval.rules.checks import typings
from claimeval.rules.pattern import Pattern
from claimeval.rules.predicates import VALUE, BuiltIn, Kinds, Predicate, Property, Relationship, kind_named
from claimeval.rules.syntax import Rule
from claimeval.store.statements import quoted

SIDE_OF_EDGE = {"SUPPORTS_CLAIM": 1, "DOES_NOT_SUPPORT_CLAIM": -1, "MENTIONS_CLAIM": 0}


@dataclass(frozen=True)
class Query:
    text: str
    anchor: str | None = None
    """The kind of node whose ids it takes, in chunks, as `$ids`."""
    parameters: Mapping[str, Any] = field(default_factory=dict, compare=False)


def nodes_query(kind: str, properties: Sequence[str]) -> Query:
    """The category's nodes of a kind. The index is used only when the key is mentioned."""
    columns = ["[n IN nodes | id(n)]", *(f"[n IN nodes | n.{quoted(name)}]" for name in properties)]
    match = f"MATCH (n:{kind} {{category: $category}}) WHERE n.{KEY_OF_KIND[kind]} IS NOT NULL"
    return Query(f"{match}\nWITH collect(n) AS nodes\n{_returning(columns)}")


def property_query(kind: str, name: str) -> Query:
    # Unlike collect(n.name), this keeps nulls in their places.
    return _anchored(
        kind, "(anchor)", f"WITH collect(anchor) AS nodes\n{_returning([f'[n IN nodes | n.{quoted(name)}]'])}"
    )


def pages_query(stored: bool) -> Query:
    """HasWebpage. `stored` adds each page's credibility, or -1."""
    columns = ["id(w)", "id(anchor)", *["coalesce(w.credibility, -1.0)"] * stored]
    return _anchored(DOMAIN, "(anchor)-[:HAS_WEBPAGE]->(w)", _collecting(columns))


def passages_query(stored: bool) -> Query:
    """ContainsEvidence and the edges to claims in one pass, since a passage has one of each."""
    sides = " ".join(f'WHEN "{edge}" THEN {side}' for edge, side in SIDE_OF_EDGE.items())
    columns = ["id(e)", "id(w)", "id(anchor)", f"CASE type(r) {sides} END", "coalesce(r.strength, 1.0)"]
    path = f"(anchor)<-[r:{'|'.join(SIDE_OF_EDGE)}]-(e)<-[:CONTAINS_EVIDENCE]-(w)"
    return _anchored(CLAIM, path, _collecting([*columns, *["coalesce(e.credibility, -1.0)"] * stored]))


def predicate_query(predicate: Predicate) -> Query:
    """The atoms of a relationship or a pattern: its terms, then its value. It takes `$limit`."""
    kinds, origin = predicate.signatures[0], predicate.origin
    pattern = _relationship_pattern(origin) if isinstance(origin, Relationship) else origin
    assert isinstance(pattern, Pattern)
    terms = [
        f"{'toString' if kind == VALUE else 'id'}({r})"
        for kind, r in zip(kinds, pattern.results, strict=False)
    ]
    results = [*terms, pattern.results[-1] if len(pattern.results) > len(kinds) else "1.0"]
    names = [f"term{number}" for number in range(len(results))]
    lines = [
        pattern.clauses,
        f"WITH {', '.join(map('{} AS {}'.format, results, names))} LIMIT $limit",
        f"WITH * WHERE {' AND '.join(f'{name} IS NOT NULL' for name in names)}",
        _collecting(names),
    ]
    return Query("\n".join(lines), parameters=pattern.parameters)


def compile_program(program: Program) -> dict[Query, list[Rule]]:
    """Every query that grounding runs, with the rules that it serves."""
    served: dict[Query, list[Rule]] = {query: [] for query in STRUCTURE.values()}
    for rule in program.rules:
        queries = {
            _atom_query(program.predicates[atom.predicate], tuple(typing[term] for term in atom.terms)): None
            for typing in typings(rule, program.predicates)
            for atom in rule.atoms
        }
        for query in filter(None, queries):
            served.setdefault(query, []).append(rule)
    return served


def _atom_query(predicate: Predicate, kinds: Kinds) -> Query | None:
    """None for files and signals, which are not in the graph."""
    if isinstance(predicate.origin, Relationship | Pattern):
        return predicate_query(predicate)
    if predicate.key == "rated":
        return property_query(kinds[0], "rating")
    if isinstance(predicate.origin, Property) and not predicate.inferred:
        return property_query(kinds[0], predicate.origin.name)
    if isinstance(predicate.origin, BuiltIn) or predicate.dense:
        return STRUCTURE[next(kind for kind in (EVIDENCE, WEBPAGE, DOMAIN, CLAIM) if kind in kinds)]
    return None


def _relationship_pattern(relationship: Relationship) -> Pattern:
    nodes, results = [], []
    for name, label in zip("ab", relationship.labels, strict=True):
        if (kind := kind_named(label)) == VALUE:
            nodes.append(f"({name}:{quoted(label)})")
            results.append(f"coalesce({name}.name, {name}.id, elementId({name}))")
        else:
            nodes.append(
                f"({name}:{kind} {{category: $category}} WHERE {name}.{KEY_OF_KIND[kind]} IS NOT NULL)"
            )
            results.append(name)
    return Pattern(
        f"MATCH {nodes[0]}-[r:{quoted(relationship.type)}]->{nodes[1]}",
        (*results, "coalesce(r.strength, 1.0)"),
    )


def _anchored(kind: str, path: str, ending: str) -> Query:
    return Query(f"UNWIND $ids AS node\nMATCH {path} WHERE id(anchor) = node\n{ending}", kind)


def _collecting(expressions: Sequence[str]) -> str:
    return _returning([f"collect({expression})" for expression in expressions])


def _returning(columns: Sequence[str]) -> str:
    return "RETURN " + ",\n       ".join(
        f"{column} AS column{number}" for number, column in enumerate(columns)
    )


CLAIM_PROPERTIES = ("id", "label", "score", "probability", "verdict", "model_verdict")
DOMAIN_PROPERTIES = ("name", "trust", "credibility")
STRUCTURE = {
    CLAIM: nodes_query(CLAIM, CLAIM_PROPERTIES),
    DOMAIN: nodes_query(DOMAIN, DOMAIN_PROPERTIES),
    WEBPAGE: pages_query(stored=False),
    EVIDENCE: passages_query(stored=False),
}
