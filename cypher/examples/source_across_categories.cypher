// How credible is one source in each category?
MATCH (k:Category)
MATCH (d:Domain {category: k.name, name: $domain})
RETURN k.name AS category, round(d.credibility, 3) AS credibility, k.stale AS stale
ORDER BY category
