UNWIND $keys AS key
MATCH (c:Claim {category: $category, id: key})
RETURN collect(properties(c)) AS rows
