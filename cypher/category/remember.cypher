MATCH (k:Category {name: $category}) SET k += $properties
