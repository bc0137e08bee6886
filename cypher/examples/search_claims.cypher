// Which claims contain these words?
MATCH (c:Claim {category: $category})
WHERE toLower(c.text) CONTAINS toLower($words)
RETURN c.id AS claim, c.verdict AS verdict, c.text AS text
ORDER BY claim
LIMIT 100
