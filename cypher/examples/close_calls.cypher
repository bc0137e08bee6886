// Which unlabelled claims with evidence are the closest calls?
MATCH (c:Claim {category: $category})
WHERE c.label IS NULL AND c.verdict <> "insufficient"
RETURN c.id AS claim, c.verdict AS verdict, c.score AS score, c.probability AS probability, c.text AS text
ORDER BY abs(coalesce(probability, score) - 0.5), claim
LIMIT 25
