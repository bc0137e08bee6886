MATCH (k:Category) WHERE k.name > $after AND k.generation IS NOT NULL
WITH k, k.name AS name ORDER BY name LIMIT $limit
@count
RETURN name, claims, labelled, evidence, pages, domains,
  k.model AS model, k.stale OR unseen > 0 AS stale, k.writing AS writing, k.unfinished AS unfinished
ORDER BY name
