// Which false claims does one source back?
MATCH (:Domain {category: $category, name: $domain})-[:HAS_WEBPAGE]->(w)-[:CONTAINS_EVIDENCE]->()
  -[:SUPPORTS_CLAIM]->(c:Claim {verdict: "false"})
RETURN c.id AS claim, c.text AS text, collect(DISTINCT w.url) AS pages
ORDER BY claim
LIMIT 100
