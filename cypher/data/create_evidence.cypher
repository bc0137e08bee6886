// The passages are parallel lists. Each set shares a claim and a page, and is ordered by the type of its
// edges; $bounds holds where each of its three runs starts.
UNWIND range(0, size($claims) - 1) AS set
MATCH (c:Claim {category: $category, id: $claims[set]})
MATCH (w:Webpage {category: $category, url: $pages[set]})
FOREACH (i IN range($bounds[3 * set], $bounds[3 * set + 1] - 1) |
  CREATE (w)-[:CONTAINS_EVIDENCE]->(:Evidence {category: $category, @properties})
    -[:SUPPORTS_CLAIM {strength: $strengths[i]}]->(c))
FOREACH (i IN range($bounds[3 * set + 1], $bounds[3 * set + 2] - 1) |
  CREATE (w)-[:CONTAINS_EVIDENCE]->(:Evidence {category: $category, @properties})
    -[:DOES_NOT_SUPPORT_CLAIM {strength: $strengths[i]}]->(c))
FOREACH (i IN range($bounds[3 * set + 2], $bounds[3 * set + 3] - 1) |
  CREATE (w)-[:CONTAINS_EVIDENCE]->(:Evidence {category: $category, @properties})
    -[:MENTIONS_CLAIM {strength: $strengths[i]}]->(c))
