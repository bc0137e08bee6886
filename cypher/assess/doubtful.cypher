// The unlabelled claims with evidence that are nearest to a tie, and their sources' reach.
MATCH (c:Claim {category: $category})
WHERE c.id IS NOT NULL AND c.label IS NULL AND c.score IS NOT NULL
  AND EXISTS { (c)<-[:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM]-() }
WITH c ORDER BY abs(coalesce(c.probability, c.score) - 0.5), c.id LIMIT $limit
MATCH (c)<-[:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM]-()<-[:CONTAINS_EVIDENCE]-()<-[:HAS_WEBPAGE]-(d)
WHERE coalesce(d.trust, "") <> "ignore"
WITH c, collect(DISTINCT d) AS domains
RETURN c {.id, .text, .verdict, .score, .probability} AS claim,
       [d IN domains WHERE d.trust IS NULL |
        d {.name, .labelled_claims, pages: COUNT { (d)-[:HAS_WEBPAGE]->() }}] AS sources
