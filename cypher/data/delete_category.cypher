MATCH (k:Category {name: $category}) DETACH DELETE k
