MATCH (d:Domain {category: $category})
WHERE d.name IS NOT NULL
  AND ($trust IS NULL OR coalesce(toLower(trim(toStringOrNull(d.trust))), "none") = $trust
    OR $trust = "any" AND d.trust IS NOT NULL)
  AND ($min_pages = 0 OR COUNT { (d)-[:HAS_WEBPAGE]->() } >= $min_pages)
WITH id(d) AS node, d.name AS key, @value AS value
ORDER BY value IS NULL, value @direction, key
RETURN collect(node) AS nodes, collect(key) AS names
