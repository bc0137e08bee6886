UNWIND $keys AS id
MATCH (c:Claim {category: $category, id: id})
OPTIONAL MATCH (c)<--(e:Evidence)
OPTIONAL MATCH (w)-[:CONTAINS_EVIDENCE]->(e)
WITH collect(DISTINCT e) + collect(DISTINCT c) AS nodes, collect(DISTINCT w) AS pages, [] AS domains
FOREACH (n IN nodes | DETACH DELETE n)
FOREACH (entry IN $entries | CREATE (change:Change {category: $category}) SET change += entry)
@{data/prune}
