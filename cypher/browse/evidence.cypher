UNWIND $keys AS key
MATCH (e:Evidence {category: $category, id: key})
MATCH (d)-[:HAS_WEBPAGE]->(w)-[:CONTAINS_EVIDENCE]->(e)-[edge:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM|MENTIONS_CLAIM]->(c)
RETURN collect(e {.*, claim_id: c.id, url: w.url, domain: d.name, strength: edge.strength, side: type(edge)}) AS rows
