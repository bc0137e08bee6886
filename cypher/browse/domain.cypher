UNWIND $keys AS key
MATCH (d:Domain {category: $category, name: key})
WITH collect(d {.*, pages: COUNT { (d)-[:HAS_WEBPAGE]->() }}) AS found
@{browse/then_state}
