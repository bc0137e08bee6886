UNWIND $keys AS key
OPTIONAL MATCH (n:@kind {category: $category, @key: key})
WITH key WHERE n IS NULL
RETURN collect(key) AS keys
