MATCH (c:Claim {category: $category}) WHERE c.id IS NOT NULL
RETURN collect(id(c)) AS nodes, collect(c.id) AS ids, collect(coalesce(toStringOrNull(c.text), "")) AS texts
