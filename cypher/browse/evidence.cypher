UNWIND $keys AS key
MATCH (e:Evidence {category: $category, id: key})-[edge:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM|MENTIONS_CLAIM]->(c)
MATCH (d)-[:HAS_WEBPAGE]->(w)-[:CONTAINS_EVIDENCE]->(e)
WITH collect(e {.*, claim_id: c.id, url: w.url, domain: d.name, strength: edge.strength, side: type(edge)}) AS found
@{browse/then_state}
