UNWIND $names AS name
MATCH (a:Alias {category: $category, into: name})
RETURN collect(a.name) AS names
