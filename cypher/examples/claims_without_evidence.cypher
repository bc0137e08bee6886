// On which claims does no passage take a side?
MATCH (c:Claim {category: $category})
WHERE NOT EXISTS { ()-[:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM]->(c) }
RETURN c.id AS claim, COUNT { ()-[:MENTIONS_CLAIM]->(c) } AS mentions, c.text AS text
ORDER BY claim
LIMIT 100
