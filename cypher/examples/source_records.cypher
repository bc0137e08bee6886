// How often was each source right and wrong about claims labelled true or false?
MATCH (d)-[:HAS_WEBPAGE]->()-[:CONTAINS_EVIDENCE]->()
  -[r:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM]->(c:Claim {category: $category})
WITH d, c, toLower(toString(c.label)) AS label, sum(CASE WHEN r:SUPPORTS_CLAIM THEN 1 ELSE -1 END) AS side
WHERE label IN ["true", "false"] AND side <> 0
WITH d, (side > 0) = (label = "true") AS agrees
RETURN d.name AS source, sum(toInteger(agrees)) AS right, sum(toInteger(NOT agrees)) AS wrong
ORDER BY right + wrong DESC, source
LIMIT 25
