MATCH (k:Category {name: $category}) WHERE k.generation IS NOT NULL
DETACH DELETE k
