MATCH (c:Claim {category: $category}) WHERE c.id IS NOT NULL
WITH c, @{data/label_of} AS label WHERE label IN ["true", "false"]
RETURN count(c) AS labels, count(DISTINCT label) AS kinds, count(c) - count(c.held_out) AS unchecked
