MERGE (f:Fitted {category: $category, name: $name}) SET f.data = $data
