MATCH (j:Job) WHERE $category IN j.categories
OPTIONAL MATCH (p)-[:PART_OF]->(j)
DETACH DELETE p, j
