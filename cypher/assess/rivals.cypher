MATCH (c:Claim {category: $category}) WHERE c.id IS NOT NULL AND c.group = $group AND c.id <> $id
RETURN properties(c) AS claim LIMIT $limit
