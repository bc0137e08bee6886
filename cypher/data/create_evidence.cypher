// The passages are parallel lists. Each of $claims is an id, with the range of its passages.
UNWIND $claims AS claim
MATCH (c:Claim {category: $category, id: claim[0]})
UNWIND range(claim[1], claim[2] - 1) AS i
MATCH (w) WHERE id(w) = $pages[i]
CREATE (w)-[:CONTAINS_EVIDENCE]->(:Evidence {category: $category, @properties})
  -[:$($types[i]) {strength: $strengths[i]}]->(c)
