"""A small category, and ways to look at one that do not go through export."""

from dataclasses import dataclass

import claimeval

CLAIMS = [
    {"id": "owls", "text": "Owls nest in the tower", "label": "true"},
    {"id": "tide", "text": "The tide reaches the mill", "label": "false"},
    {"id": "fair", "text": "The fair is in May"},
]
EVIDENCE = [
    {"claim_id": "owls", "url": "https://news.example/owls", "text": "Owls were seen", "stance": "supports"},
    {"claim_id": "owls", "url": "https://blog.example/birds", "text": "No owls here", "stance": "refutes"},
    {
        "claim_id": "tide",
        "url": "https://news.example/tide",
        "text": "It stays dry",
        "stance": "refutes",
        "id": "dry",
    },
    {"claim_id": "fair", "url": "Parish notes", "text": "A fair is planned", "id": "planned"},
]
KEYS = {"Claim": "id", "Evidence": "id", "Webpage": "url", "Domain": "name"}


@dataclass
class Graph:
    store: claimeval.Store
    category: str

    def __iter__(self):
        """The first two arguments of every workflow."""
        return iter((self.store, self.category))

    def query(self, text, **parameters):
        return self.store.write(text, category=self.category, **parameters)

    def nodes(self, kind):
        """Properties by key."""
        rows = self.query(f"MATCH {self._nodes(kind)} RETURN properties(n) AS properties")
        return {row["properties"][KEYS[kind]]: row["properties"] for row in rows}

    def edges(self):
        """Each as start, type, end and strength."""
        return sorted(
            (row["start"], row["type"], row["end"], row["strength"])
            for kind, key in KEYS.items()
            for row in self.query(
                f"MATCH {self._nodes(kind)} MATCH (n)-[edge]->(m) RETURN n.{key} AS start, "
                "type(edge) AS type, coalesce(m.id, m.url) AS end, edge.strength AS strength"
            )
        )

    def contents(self):
        return [
            {key: {**node, "category": None} for key, node in self.nodes(kind).items()} for kind in KEYS
        ], self.edges()

    def state(self):
        return self.query("MATCH (k:Category {name: $category}) RETURN properties(k) AS state")[0]["state"]

    def _nodes(self, kind):
        return f"(n:{kind} {{category: $category}}) WHERE n.{KEYS[kind]} IS NOT NULL"


def changed(rows, at, **values):
    return [{**row, **values} if number == at else row for number, row in enumerate(rows)]
