"""What the tests of gathering share: claims to search for, and a look at what was stored."""

import claimeval
from tests.loopback import article

BRIDGE = "The Arden bridge opened to traffic in 1932"
LIBRARY = "The city library lends telescopes to residents"
TRAM = "The harbour tram runs through the night on Saturdays"


def add_claims(store, category, *texts):
    """Their ids are c0, c1 and so on."""
    claimeval.import_rows(store, category, [{"id": f"c{n}", "text": text} for n, text in enumerate(texts)])


def agreeing(claim):
    return f"{claim}, according to the records that the council has kept."


def publish(web, claim, *sites, **hit):
    return [web.publish(claim, site, article(agreeing(claim)), **hit) for site in sites]


def claims(store, category):
    query = "MATCH (c:Claim {category: $category}) WHERE c.id IS NOT NULL RETURN c {.*} AS claim"
    return {row["claim"]["id"]: row["claim"] for row in store.read(query, category=category)}


def statuses(store, category):
    return [claim.get("search_status") for _, claim in sorted(claims(store, category).items())]


def passages(store, category):
    query = """
        MATCH (d)-[:HAS_WEBPAGE]->(w)-[:CONTAINS_EVIDENCE]->(e:Evidence {category: $category})-->(c:Claim)
        WHERE e.id IS NOT NULL
        RETURN e {.*, url: w.url, domain: d.name, claim: c.id} AS passage ORDER BY c.id, e.engine, e.rank
    """
    return [row["passage"] for row in store.read(query, category=category)]
