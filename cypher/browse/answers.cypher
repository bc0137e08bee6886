// Claims of a group that were not imported as assertions answer with their text.
MATCH (c:Claim {category: $category}) WHERE c.group IS NOT NULL
WITH c, toString(c.group) AS object, CASE WHEN c.object = c.group THEN coalesce(c.value, c.text) ELSE c.text END AS value,
  CASE @{data/label_of} WHEN "true" THEN 2 WHEN "false" THEN -2 END AS labelled
ORDER BY coalesce(labelled, c.score, -1) DESC, value
WITH object, head(collect(CASE WHEN coalesce(labelled, 0) >= 0 THEN
  [value, CASE labelled WHEN 2 THEN 1.0 ELSE coalesce(c.probability, c.score) END] END)) AS best
RETURN object, best[0] AS value, best[1] AS probability ORDER BY object
