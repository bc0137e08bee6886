MATCH (n:@kind {category: $category}) WHERE n.@key > $after
WITH n.@key AS key ORDER BY n.category, n.@key LIMIT $limit
RETURN collect(key) AS keys
