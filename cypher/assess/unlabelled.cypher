// The unlabelled claims on which a source takes a side, nearest to a tie first.
CALL {
  MATCH (c:Claim {category: $category})
  WHERE c.id IS NOT NULL AND c.label IS NULL AND c.score IS NOT NULL AND EXISTS {
    (c)<-[:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM]-()<-[:CONTAINS_EVIDENCE]-()<-[:HAS_WEBPAGE]-(d)
    WHERE coalesce(d.trust, "") <> "ignore"
  }
  WITH c.id AS id ORDER BY @margin, id
  RETURN collect(id) AS ids
}
RETURN ids, COUNT { MATCH (c:Claim {category: $category}) WHERE c.id IS NOT NULL AND c.label IS NOT NULL } AS labels
