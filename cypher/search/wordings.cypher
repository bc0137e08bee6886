MATCH (c:Claim {category: $category}) WHERE c.id IS NOT NULL
WITH c LIMIT $limit
RETURN collect(id(c)) AS nodes,
  collect(coalesce(toStringOrNull(c.text), "") + " " + coalesce(toStringOrNull(c.title), "")) AS texts
