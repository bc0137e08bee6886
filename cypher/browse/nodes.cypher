// Neo4j reuses the ids of deleted nodes, hence the checks. The category's state is read after the rows.
UNWIND $nodes AS node
MATCH (n) WHERE id(n) = node AND n:@kind AND n.category = $category
WITH collect([node, @properties]) AS rows
OPTIONAL MATCH (k:Category {name: $category})
RETURN rows, @state AS state
