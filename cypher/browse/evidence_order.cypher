MATCH (c:Claim {category: $category, id: $claim})
OPTIONAL MATCH (c)<-[edge:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM|MENTIONS_CLAIM]-(e)
WHERE $type IS NULL OR type(edge) = $type
WITH c, e.id AS key ORDER BY key
RETURN c.id AS claim, collect(key) AS keys
