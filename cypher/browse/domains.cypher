UNWIND $keys AS key
MATCH (d:Domain {category: $category, name: key})
RETURN collect(d {.*, pages: COUNT { (d)-[:HAS_WEBPAGE]->() }}) AS rows
