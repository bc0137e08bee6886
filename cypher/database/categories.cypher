MATCH (k:Category) RETURN k.name AS name
