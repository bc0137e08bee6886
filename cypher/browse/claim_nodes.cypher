// Neo4j reuses the ids of deleted nodes, hence the checks.
UNWIND $nodes AS node
MATCH (c) WHERE id(c) = node AND c:Claim AND c.category = $category
WITH collect([node, properties(c)]) AS found
@{browse/then_state}
