UNWIND $names AS name
MATCH (d:Domain {category: $category, name: name})
RETURN collect(properties(d)) AS domains
