// An edited passage gets no id here, so that it equals no row of a file.
UNWIND $ids AS id
MATCH (:Claim {category: $category, id: id})<-[edge:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM|MENTIONS_CLAIM]-(e)
  <-[:CONTAINS_EVIDENCE]-(w)
WITH [CASE WHEN e.edited IS NULL THEN e.id END, id, w.url, edge.strength@values] AS row LIMIT $limit
RETURN collect(row) AS rows
