MATCH (k:Category {name: $category}) WHERE k.generation IS NOT NULL
RETURN @{browse/state_fields} AS state
