UNWIND $nodes AS node
MATCH (d) WHERE id(d) = node AND d:Domain AND d.category = $category
RETURN collect([node, d {.*, pages: COUNT { (d)-[:HAS_WEBPAGE]->() }}]) AS rows
