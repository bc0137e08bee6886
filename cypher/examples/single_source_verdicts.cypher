// Which verdicts rest on a single source?
MATCH (d)-[:HAS_WEBPAGE]->()-[:CONTAINS_EVIDENCE]->()
  -[:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM]->(c:Claim {category: $category})
WHERE c.label IS NULL AND c.verdict IN ["true", "false"] AND coalesce(d.trust, "") <> "ignore"
WITH c, collect(DISTINCT d.name) AS sources
WHERE size(sources) = 1
RETURN c.id AS claim, c.verdict AS verdict, sources[0] AS source, c.text AS text
ORDER BY claim
LIMIT 100
