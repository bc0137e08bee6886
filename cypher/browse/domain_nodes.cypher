// Neo4j reuses the ids of deleted nodes, hence the checks.
UNWIND $nodes AS node
MATCH (d) WHERE id(d) = node AND d:Domain AND d.category = $category
WITH collect([node, d {.*, pages: COUNT { (d)-[:HAS_WEBPAGE]->() }}]) AS found
@{browse/then_state}
