MATCH (k:Category {name: $category}) SET k.held = true
