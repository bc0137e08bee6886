MATCH (e:Evidence {category: $category}) WHERE e.id > $after
WITH e ORDER BY e.category, e.id LIMIT $limit
MATCH (d)-[:HAS_WEBPAGE]->(w)-[:CONTAINS_EVIDENCE]->(e)-[edge:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM|MENTIONS_CLAIM]->(c)
RETURN collect(e {.*, claim_id: c.id, url: w.url, strength: edge.strength, domain: d.name}) AS rows, max(e.id) AS last
