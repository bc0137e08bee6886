UNWIND $rows AS row
MATCH (e:Evidence {category: $category, id: row.id})
MATCH (c:Claim {category: $category, id: row.claim_id})
MATCH (w:Webpage {category: $category, url: row.url})
OPTIONAL MATCH (e)-[edge:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM|MENTIONS_CLAIM]->(claim)
OPTIONAL MATCH (page)-[link:CONTAINS_EVIDENCE]->(e)
WITH *, CASE WHEN claim = c AND type(edge) = row.type THEN null ELSE row.type END AS retype
SET e += row.properties, edge.strength = row.strength
FOREACH (_ IN CASE WHEN page IS NULL OR page <> w THEN [1] END |
  DELETE link CREATE (w)-[:CONTAINS_EVIDENCE]->(e))
FOREACH (_ IN CASE retype WHEN "SUPPORTS_CLAIM" THEN [1] END |
  DELETE edge CREATE (e)-[:SUPPORTS_CLAIM {strength: row.strength}]->(c))
FOREACH (_ IN CASE retype WHEN "DOES_NOT_SUPPORT_CLAIM" THEN [1] END |
  DELETE edge CREATE (e)-[:DOES_NOT_SUPPORT_CLAIM {strength: row.strength}]->(c))
FOREACH (_ IN CASE retype WHEN "MENTIONS_CLAIM" THEN [1] END |
  DELETE edge CREATE (e)-[:MENTIONS_CLAIM {strength: row.strength}]->(c))
