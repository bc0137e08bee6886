UNWIND $ids AS id
MATCH (e:Evidence {category: $category, id: id})
WITH e, [(w)-[:CONTAINS_EVIDENCE]->(e) | w.url][0] AS url
DETACH DELETE e
RETURN collect(DISTINCT url) AS urls
