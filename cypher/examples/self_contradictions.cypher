// Which sources take both sides of one claim?
MATCH (d)-[:HAS_WEBPAGE]->()-[:CONTAINS_EVIDENCE]->()
  -[r:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM]->(c:Claim {category: $category})
WITH d, c, count(DISTINCT type(r)) AS sides
WHERE sides = 2
RETURN d.name AS source, c.id AS claim, c.text AS text
ORDER BY source, claim
LIMIT 100
