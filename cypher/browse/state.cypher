MATCH (k:Category {name: $category}) WHERE k.generation IS NOT NULL
RETURN @state AS state
