UNWIND $ids AS id
MATCH (c:Claim {category: $category, id: id})<--(e:Evidence)<-[:CONTAINS_EVIDENCE]-()<-[:HAS_WEBPAGE]-(d)
WHERE e.stance IS NULL AND coalesce(e.text, e.title) IS NOT NULL AND coalesce(d.trust, "") <> "ignore"
RETURN e.id AS id, c.id AS claim_id, c.text AS claim, c.search_query AS query,
  CASE WHEN e.predicted_stance IS NOT NULL THEN e.predicted_by END AS predicted_by,
  [coalesce(e.text, e.title), coalesce(e.title, ""), e.date, e.page_context] AS passage
ORDER BY id
