MATCH (k:Category) WHERE k.name > $after
WITH k, k.name AS name ORDER BY name LIMIT $limit
@count
RETURN name, claims, labelled, evidence, pages, domains,
  k.model AS model, k.stale AS stale, k.writing AS writing, k.unfinished AS unfinished
ORDER BY name
