MATCH (n:@kind {category: $category}) WHERE @indexed
WITH n LIMIT $limit
RETURN collect(id(n)) AS ids
