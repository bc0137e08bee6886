MATCH (k:Category {name: $category}) RETURN k.generation AS generation
