// Which pairs of sources take opposite sides most often?
MATCH (c:Claim {category: $category})
UNWIND COLLECT {
  MATCH (d)-[:HAS_WEBPAGE]->()-[:CONTAINS_EVIDENCE]->()-[:SUPPORTS_CLAIM]->(c) RETURN DISTINCT d.name
} AS backer
UNWIND COLLECT {
  MATCH (d)-[:HAS_WEBPAGE]->()-[:CONTAINS_EVIDENCE]->()-[:DOES_NOT_SUPPORT_CLAIM]->(c) RETURN DISTINCT d.name
} AS denier
WITH c, CASE WHEN backer < denier THEN [backer, denier] ELSE [denier, backer] END AS sources
WHERE backer <> denier
RETURN sources, count(DISTINCT c) AS claims
ORDER BY claims DESC, sources
LIMIT 25
