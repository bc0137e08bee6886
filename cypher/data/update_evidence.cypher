UNWIND $rows AS row
MATCH (e:Evidence {category: $category, id: row.id})
MATCH (c:Claim {category: $category, id: row.claim_id})
MATCH (w:Webpage {category: $category, url: row.url})
OPTIONAL MATCH (e)-[edge:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM|MENTIONS_CLAIM]->(claim)
OPTIONAL MATCH (page)-[link:CONTAINS_EVIDENCE]->(e)
SET e += row.properties, edge.strength = row.strength
FOREACH (_ IN CASE WHEN page IS NULL OR page <> w THEN [1] END |
  DELETE link CREATE (w)-[:CONTAINS_EVIDENCE]->(e))
WITH * WHERE edge IS NULL OR claim <> c OR type(edge) <> row.type
DELETE edge
CREATE (e)-[:$(row.type) {strength: row.strength}]->(c)
