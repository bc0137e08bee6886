MATCH (w:Webpage {category: $category}) WHERE w.url > $after
WITH w ORDER BY w.category, w.url LIMIT $limit
OPTIONAL MATCH (d)-[:HAS_WEBPAGE]->(w)
RETURN collect(w {.*, domain: d.name}) AS rows, max(w.url) AS last
