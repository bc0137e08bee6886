UNWIND $names AS name
MATCH (d:Domain {category: $category, name: name})
RETURN collect([name, d[$property]]) AS values
