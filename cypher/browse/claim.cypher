UNWIND $keys AS key
MATCH (c:Claim {category: $category, id: key}) RETURN properties(c) AS row
