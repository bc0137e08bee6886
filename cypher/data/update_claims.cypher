// A stance that was predicted for other words is void.
UNWIND $rows AS row
MATCH (c:Claim {category: $category, id: row.id})
SET c += row.properties
WITH c WHERE row.reworded
MATCH (e:Evidence)-[edge]->(c) WHERE e.predicted_stance IS NOT NULL
REMOVE e.predicted_stance, e.predicted_confidence, e.predicted_quote, e.predicted_by
WITH c, e, edge WHERE e.stance IS NULL
CREATE (e)-[:MENTIONS_CLAIM {strength: edge.strength}]->(c)
DELETE edge
