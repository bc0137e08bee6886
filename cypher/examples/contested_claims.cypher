// Which claims have the most sources on both sides?
MATCH (d)-[:HAS_WEBPAGE]->()-[:CONTAINS_EVIDENCE]->()-[r]->(c:Claim {category: $category})
WITH c, count(DISTINCT CASE WHEN r:SUPPORTS_CLAIM THEN d END) AS backers,
  count(DISTINCT CASE WHEN r:DOES_NOT_SUPPORT_CLAIM THEN d END) AS deniers
WHERE backers > 0 AND deniers > 0
RETURN c.id AS claim, backers, deniers, c.verdict AS verdict, c.text AS text
ORDER BY backers * deniers DESC, claim
LIMIT 25
