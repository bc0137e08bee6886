UNWIND $ids AS id
MATCH (:Claim {category: $category, id: id})<-[edge:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM|MENTIONS_CLAIM]-(e)
  <-[:CONTAINS_EVIDENCE]-(w)
WHERE e.edited IS NULL
WITH [e.id, id, w.url, edge.strength@values] AS row LIMIT $limit
RETURN collect(row) AS rows
