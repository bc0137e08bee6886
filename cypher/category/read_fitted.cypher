MATCH (f:Fitted {category: $category, name: $name}) RETURN f.data AS data
