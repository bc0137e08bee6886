UNWIND $keys AS key
MATCH (n:@kind {category: $category, @key: key})
RETURN collect([key, id(n)]) AS nodes
