MATCH (c:Claim {category: $category, id: $claim})
CALL {
  WITH c
  MATCH (c)<-[edge:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM|MENTIONS_CLAIM]-(e)
  WHERE ($type IS NULL OR type(edge) = $type) AND CASE WHEN $domain IS NULL THEN true ELSE
    EXISTS { (e)<-[:CONTAINS_EVIDENCE]-()<-[:HAS_WEBPAGE]-(source) WHERE source.name = $domain } END
  WITH edge ORDER BY e.id
  RETURN collect(edge) AS edges
}
CALL {
  WITH edges
  UNWIND edges[$offset..$offset + $limit] AS edge
  WITH edge, startNode(edge) AS e
  MATCH (d)-[:HAS_WEBPAGE]->(w)-[:CONTAINS_EVIDENCE]->(e)
  RETURN collect(
    e {.*, claim_id: $claim, url: w.url, domain: d.name, strength: edge.strength, side: type(edge)}
  ) AS rows
}
WITH collect({total: size(edges), rows: rows}) AS found
@{browse/then_state}
