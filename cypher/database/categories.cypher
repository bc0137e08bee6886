MATCH (k:Category) WHERE k.generation IS NOT NULL RETURN k.name AS name
