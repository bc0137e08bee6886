UNWIND $pages AS page
MATCH (d) WHERE id(d) = page[0]
CREATE (d)-[:HAS_WEBPAGE]->(w:Webpage {category: $category, url: page[1], rating: page[2], unresolved: page[3]})
RETURN collect([page[1], id(w)]) AS nodes
