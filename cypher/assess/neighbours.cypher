// Unlabelled claims that share a source with this one, closest calls first. Each step is cut short, so the
// cost does not grow with the category. Sources with short records come first, since a label moves those most.
MATCH (:Claim {category: $category, id: $id})<-[:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM]-()
  <-[:CONTAINS_EVIDENCE]-()<-[:HAS_WEBPAGE]-(d)
WITH DISTINCT d ORDER BY coalesce(d.labelled_claims, 0), d.name
WITH collect(d) AS sources
WITH size(sources) > $most_sources AS cut, [d IN sources[..$most_sources] | COLLECT {
  MATCH (d)-[:HAS_WEBPAGE]->()-[:CONTAINS_EVIDENCE]->()-[:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM]->(c)
  RETURN c LIMIT $most_passages
}] AS found
RETURN cut OR any(claims IN found WHERE size(claims) = $most_passages) AS cut, COLLECT {
  UNWIND found AS claims
  UNWIND claims AS c
  WITH DISTINCT c WHERE c.label IS NULL AND c.model_verdict IS NOT NULL
  RETURN c.id ORDER BY abs(c.score - 0.5), c.id
} AS ids
