UNWIND $keys AS url
MATCH (d)-[:HAS_WEBPAGE]->(w:Webpage {category: $category, url: url})
WHERE NOT (w)-[:CONTAINS_EVIDENCE]->()
DETACH DELETE w
RETURN count(*) AS removed, collect(DISTINCT d.name) AS domains
