MATCH (c:Claim {category: $category})
WHERE c.id IS NOT NULL
  AND ($verdict IS NULL OR coalesce(c.verdict, "none") = $verdict)
  AND ($label IS NULL OR coalesce(@{data/label_of}, "none") = $label OR $label = "any" AND @{data/label_of} IS NOT NULL)
  AND ($speaker IS NULL OR c.speaker = $speaker)
  AND ($group IS NULL OR c.group = $group)
WITH id(c) AS node, c.id AS key, @value AS value
ORDER BY value IS NULL, value @direction, key
RETURN collect(node) AS nodes
