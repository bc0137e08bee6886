"""The queries that read a category's nodes and edges, and the two forms in which a `Query` is written out."""

import re
from collections.abc import Sequence

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, KEY_OF_KIND, STANCES, WEBPAGE, Column, Query
from claimeval.store.statements import quoted

SIDE_OF_EDGE = {"SUPPORTS_CLAIM": 1, "DOES_NOT_SUPPORT_CLAIM": -1, "MENTIONS_CLAIM": 0}
EDGE_OF_STANCE = {STANCES[side]: edge for edge, side in SIDE_OF_EDGE.items()}
EDGES_TO_CLAIMS = "|".join(SIDE_OF_EDGE)
NOUNS = {CLAIM: "claim", DOMAIN: "source", WEBPAGE: "page", EVIDENCE: "passage"}


def edge_type(stance: str | None) -> str:
    """The type of a passage's edge to its claim. One that has not been judged counts as neutral."""
    return EDGE_OF_STANCE.get(stance or "", EDGE_OF_STANCE["neutral"])


def node(kind: str) -> Column:
    return Column(NOUNS[kind], NOUNS[kind], kind)


def stance_columns(edge: str, suffix: str = "") -> tuple[Column, Column]:
    """The side and the strength of an edge from a passage to its claim."""
    sides = " ".join(f"WHEN {edge}:{name} THEN {side}" for name, side in SIDE_OF_EDGE.items())
    return (
        Column(f"side{suffix}", f"CASE {sides} END"),
        Column(f"strength{suffix}", f"coalesce({edge}.strength, 1.0)"),
    )


def properties_query(kind: str, names: Sequence[str]) -> Query:
    columns = (Column(quoted(name), f"{NOUNS[kind]}.{quoted(name)}") for name in names)
    return Query(node(kind), "", tuple(columns))


CLAIM_PROPERTIES = ("id", "text", "group", "label", "score", "probability", "verdict", "model_verdict")
DOMAIN_PROPERTIES = ("name", "trust", "credibility")
STRUCTURE = {
    CLAIM: properties_query(CLAIM, CLAIM_PROPERTIES),
    DOMAIN: properties_query(DOMAIN, DOMAIN_PROPERTIES),
    WEBPAGE: Query(node(DOMAIN), "MATCH (source)-[:HAS_WEBPAGE]->(page)", (node(WEBPAGE), node(DOMAIN))),
    # A passage has one claim and one page, so one pass serves the rules on either edge.
    EVIDENCE: Query(
        node(CLAIM),
        f"MATCH (claim)<-[edge:{EDGES_TO_CLAIMS}]-(passage)<-[:CONTAINS_EVIDENCE]-(page)",
        (node(EVIDENCE), node(WEBPAGE), node(CLAIM), *stance_columns("edge")),
    ),
}
"""By kind, the query that every evaluation runs to find those nodes."""


def for_reading(query: Query, category: str | None = None) -> str:
    """The query as a person runs it in Browser: a record for each row, and no parameter but the category."""
    nodes = (query.start,) if query.start and not query.clauses else ()
    columns = [_named(column) for column in (*nodes, *query.columns, *query.explanatory)]
    text = _lines(_whole_category(query), query.clauses, "RETURN " + ",\n       ".join(columns))
    texts = {**query.parameters, **({} if category is None else {"category": category})}
    return re.sub(r"`[^`]*`|\$(\w+)", lambda m: _literal(texts[m[1]]) if m[1] in texts else m[0], text)


def for_fetching(query: Query, chunked: bool) -> str:
    """The query as it is run: one record of columns, which is ten times as fast as a record for each row.

    Nodes come as their ids. If `chunked`, it starts from the nodes with the ids `$ids`.
    """
    start = query.start.name if query.start else ""
    by_id = f"MATCH ({start}) WHERE id({start}) IN $ids"
    if not query.clauses:
        # UNWIND keeps the order of the ids, which a column of properties must have.
        by_id = f"UNWIND $ids AS node MATCH ({start}) WHERE id({start}) = node"
    first = by_id if chunked else _whole_category(query)
    values = [f"id({c.expression})" if c.kind else c.expression for c in query.columns]
    if not query.clauses:
        # Unlike collect(), a list comprehension keeps nulls in their places.
        values = [f"[{start} IN nodes | {value}]" for value in [f"id({start})"] * (not chunked) + values]
        return _lines(first, f"WITH collect({start}) AS nodes", _returning(values))
    if query.most_rows is None:
        return _lines(first, query.clauses, _returning([f"collect({value})" for value in values]))
    names = [f"value{number}" for number in range(len(values))]
    return _lines(
        first,
        query.clauses,
        f"WITH {', '.join(map('{} AS {}'.format, values, names))}",
        f"WHERE {' AND '.join(f'{name} IS NOT NULL' for name in names)}",
        f"WITH * LIMIT {query.most_rows + 1}",
        _returning([f"collect({name})" for name in names]),
    )


def in_category(name: str, kind: str) -> str:
    """A node pattern. Neo4j uses the index on (category, key) only when the key is mentioned."""
    return f"({name}:{kind} {{category: $category}} WHERE {name}.{KEY_OF_KIND[kind]} IS NOT NULL)"


def _whole_category(query: Query) -> str:
    return f"MATCH {in_category(query.start.name, str(query.start.kind))}" if query.start else ""


def _named(column: Column) -> str:
    return column.name if column.name == column.expression else f"{column.expression} AS {column.name}"


def _returning(values: Sequence[str]) -> str:
    return "RETURN " + ", ".join(f"{value} AS column{number}" for number, value in enumerate(values))


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _literal(text: str) -> str:
    escapes = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
    return f'"{text.translate(str.maketrans(escapes))}"'
