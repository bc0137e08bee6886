MATCH (k:Category {name: $category}) RETURN properties(k) AS properties
