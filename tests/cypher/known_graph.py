"""A small evaluated category, written directly, whose answers can be checked by eye."""

from claimeval.store.statements import statement

CLAIMS = [
    # id, text, label, verdict, score
    ("bridge", "The harbour bridge reopens in May", "true", "true", 1.0),
    ("comet", "A comet closed the airport", "false", "false", 0.0),
    ("ferry", "The ferry is free on Sundays", None, "false", 0.4),
    ("library", "The library lends bicycles", None, "true", 0.8),
    ("otters", "Otters nest under the Bridge", None, "insufficient", 0.5),
]
CREDIBILITY = {"herald.example": 0.9, "blog.example": 0.4, "tabloid.example": 0.1}
FOR, AGAINST, MENTIONS = "SUPPORTS_CLAIM", "DOES_NOT_SUPPORT_CLAIM", "MENTIONS_CLAIM"
PASSAGES = [
    ("herald.example", FOR, "bridge", "Repairs end in April"),
    ("blog.example", FOR, "bridge", "May, says the mayor"),
    ("tabloid.example", AGAINST, "bridge", "Shut for good"),
    ("herald.example", AGAINST, "comet", "It was fog"),
    ("blog.example", FOR, "comet", "I saw it"),
    ("blog.example", AGAINST, "comet", "It was a lamp"),
    ("tabloid.example", FOR, "comet", "Comet chaos"),
    ("herald.example", AGAINST, "ferry", "Fares apply daily"),
    ("blog.example", FOR, "ferry", "I paid nothing"),
    ("tabloid.example", FOR, "ferry", "Free for all"),
    ("herald.example", FOR, "library", "Ten bicycles to lend"),
    ("blog.example", MENTIONS, "otters", "Otters are shy"),
]


def create_known_graph(store, category):
    store.write(statement("category/create") + "SET k.stale = false", category=category)
    store.write(
        """UNWIND $rows AS row
        CREATE (c:Claim {category: $category, id: row[0], text: row[1], label: row[2]})
        SET c.verdict = row[3], c.score = row[4]
        """
        + statement("browser/mark_verdict"),
        category=category,
        rows=CLAIMS,
    )
    store.write(
        """UNWIND $rows AS row
        MATCH (c:Claim {category: $category, id: row[2]})
        MERGE (d:Domain {category: $category, name: row[0], credibility: $credibility[row[0]]})
        MERGE (d)-[:HAS_WEBPAGE]->(w:Webpage {category: $category, url: row[0] + "/" + row[2]})
        CREATE (w)-[:CONTAINS_EVIDENCE]->(e:Evidence {category: $category, id: row[3], text: row[3]})
        CREATE (e)-[:$(row[1]) {strength: 1.0}]->(c)""",
        category=category,
        rows=PASSAGES,
        credibility=CREDIBILITY,
    )
