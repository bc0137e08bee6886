// Gathered passages that a new search did not bring back. Those that the user judged or edited stay, and so
// do those of an engine or a page that did not answer this time.
UNWIND $rows AS row
MATCH (:Claim {category: $category, id: row.id})<--(e:Evidence)<-[:CONTAINS_EVIDENCE]-(w:Webpage)
WHERE e.found_by IS NOT NULL AND e.fetched_at IS NOT NULL AND NOT e.id IN row.found
  AND e.stance IS NULL AND e.edited IS NULL
  AND NOT e.engine IN row.silent_engines
  AND NOT (e.origin = "page" AND any(url IN row.unread_pages WHERE url IN [w.url, coalesce(e.listed_url, w.url)]))
RETURN collect(DISTINCT e.id) AS ids
