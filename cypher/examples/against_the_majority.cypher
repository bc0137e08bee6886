// Where did credibility outweigh a majority of sources?
MATCH (d)-[:HAS_WEBPAGE]->()-[:CONTAINS_EVIDENCE]->()-[r]->(c:Claim {category: $category})
WHERE c.label IS NULL AND coalesce(d.trust, "") <> "ignore"
WITH c, count(DISTINCT CASE WHEN r:SUPPORTS_CLAIM THEN d END) AS backers,
  count(DISTINCT CASE WHEN r:DOES_NOT_SUPPORT_CLAIM THEN d END) AS deniers
WHERE (c.verdict = "true" AND deniers > backers) OR (c.verdict = "false" AND backers > deniers)
RETURN c.id AS claim, c.verdict AS verdict, backers, deniers, c.text AS text
ORDER BY abs(backers - deniers) DESC, claim
LIMIT 25
