MATCH (k:Category {name: $category})
OPTIONAL MATCH (n:@kind {category: $category, @key: $key})
RETURN properties(n) AS properties, k.stale AS stale
