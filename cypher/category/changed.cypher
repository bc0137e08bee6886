MATCH (k:Category {name: $category}) SET k.version = k.version + 1, k.stale = true
