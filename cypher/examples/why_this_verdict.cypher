// Why this verdict: who says what about one claim, the most credible first?
MATCH (d:Domain)-[:HAS_WEBPAGE]->(w)-[:CONTAINS_EVIDENCE]->(e)
  -[r:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM]->(c:Claim {category: $category, id: $claim})
WHERE coalesce(d.trust, "") <> "ignore"
RETURN d.name AS source, round(d.credibility, 3) AS credibility, type(r) AS side, e.text AS quote, w.url AS url
ORDER BY coalesce(credibility, 0) DESC, source, quote
LIMIT 100
