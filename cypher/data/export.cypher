MATCH (n:@kind {category: $category}) WHERE n.@key > $after
WITH n ORDER BY n.category, n.@key LIMIT $limit
RETURN collect(properties(n)) AS rows, max(n.@key) AS last
