MATCH (k:Category) WHERE toLower(toStringOrNull(k.name)) = toLower($category)
RETURN k.name AS name, k.generation IS NOT NULL AS ours
