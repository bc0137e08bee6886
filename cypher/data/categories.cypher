MATCH (k:Category) WHERE k.name > $after
WITH k, k.name AS name ORDER BY name LIMIT $limit
CALL {
  WITH name
  MATCH (c:Claim {category: name}) WHERE c.id IS NOT NULL
  RETURN count(c) AS claims, count(c.label) AS labelled
}
RETURN name, claims, labelled,
  COUNT { MATCH (e:Evidence {category: name}) WHERE e.id IS NOT NULL } AS evidence,
  COUNT { MATCH (w:Webpage {category: name}) WHERE w.url IS NOT NULL } AS pages,
  COUNT { MATCH (d:Domain {category: name}) WHERE d.name IS NOT NULL } AS domains,
  k.model AS model, k.stale AS stale, k.writing AS writing, k.unfinished AS unfinished
ORDER BY name
