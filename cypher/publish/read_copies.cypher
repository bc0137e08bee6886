MATCH (copy:Evidence)-[:COPIES]->(original) WHERE copy.category = $category
RETURN collect(id(copy)) AS copies, collect(id(original)) AS originals
