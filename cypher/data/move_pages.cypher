UNWIND $domains AS domain
MATCH (d:Domain {category: $category, name: domain.name})
UNWIND domain.pages AS page
MATCH ()-[old:HAS_WEBPAGE]->(w:Webpage {category: $category, url: page[0]})
DELETE old
CREATE (d)-[:HAS_WEBPAGE]->(w)
SET w.rating = page[1], w.unresolved = page[2]
