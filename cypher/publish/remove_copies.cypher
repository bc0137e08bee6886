UNWIND $pairs AS pair
MATCH (copy)-[r:COPIES]->(original) WHERE id(copy) = pair[0] AND id(original) = pair[1]
DELETE r
