// How often was each source right and wrong about claims labelled true or false?
MATCH (d)-[:HAS_WEBPAGE]->()-[:CONTAINS_EVIDENCE]->()
  -[r:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM]->(c:Claim {category: $category})
WHERE c.label IN ["true", "false"]
WITH DISTINCT d, c, (r:SUPPORTS_CLAIM) = (c.label = "true") AS agrees
RETURN d.name AS source, sum(toInteger(agrees)) AS right, sum(toInteger(NOT agrees)) AS wrong
ORDER BY right + wrong DESC, source
LIMIT 25
