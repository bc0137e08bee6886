UNWIND $keys AS key
MATCH (d:Domain {category: $category, name: key})
RETURN d {.*, pages: COUNT { (d)-[:HAS_WEBPAGE]->() }} AS row
