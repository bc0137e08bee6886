UNWIND $names AS name
MATCH (:Domain {category: $category, name: name})-[:HAS_WEBPAGE]->(w)
RETURN collect([w.url, name, w.rating]) AS pages
