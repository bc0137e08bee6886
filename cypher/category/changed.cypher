MATCH (k:Category {name: $category}) WHERE k.generation IS NOT NULL
SET k.version = k.version + 1, k.stale = true
