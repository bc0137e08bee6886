// Which sources are the least credible?
MATCH (d:Domain {category: $category})
WHERE d.credibility IS NOT NULL
WITH d ORDER BY d.credibility, d.name LIMIT 25
RETURN d.name AS source, round(d.credibility, 3) AS credibility, COUNT { (d)-[:HAS_WEBPAGE]->() } AS pages
