UNWIND $keys AS key
MATCH (a:Alias {category: $category, key: key})
RETURN collect(properties(a)) AS aliases
