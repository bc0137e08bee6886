UNWIND $keys AS id
MATCH (e:Evidence {category: $category, id: id})
OPTIONAL MATCH (w)-[:CONTAINS_EVIDENCE]->(e)
WITH collect(DISTINCT e) AS passages, collect(DISTINCT w) AS pages, [] AS domains
FOREACH (e IN passages | DETACH DELETE e)
FOREACH (entry IN $entries | CREATE (change:Change {category: $category}) SET change += entry)
@{data/prune}
