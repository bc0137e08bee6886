// Users may delete a page or a claim in Cypher. Its passages are left out, but still count for `last`.
MATCH (e:Evidence {category: $category}) WHERE e.id > $after
WITH e ORDER BY e.category, e.id LIMIT $limit
OPTIONAL MATCH (d)-[:HAS_WEBPAGE]->(w)-[:CONTAINS_EVIDENCE]->(e)
  -[edge:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM|MENTIONS_CLAIM]->(c)
RETURN max(e.id) AS last, collect(
  CASE WHEN c IS NOT NULL THEN e {.*, claim_id: c.id, url: w.url, strength: edge.strength, domain: d.name} END
) AS rows
