UNWIND $pairs AS pair
MATCH (copy) WHERE id(copy) = pair[0]
MATCH (original) WHERE id(original) = pair[1]
CREATE (copy)-[:COPIES]->(original)
