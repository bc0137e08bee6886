UNWIND $pages AS page
MATCH (d) WHERE id(d) = page[0]
MATCH ()-[old:HAS_WEBPAGE]->(w:Webpage {category: $category, url: page[1]})
DELETE old
CREATE (d)-[:HAS_WEBPAGE]->(w)
SET w.rating = page[2], w.unresolved = page[3]
