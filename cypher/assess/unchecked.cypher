MATCH (c:Claim {category: $category})
WHERE c.id IS NOT NULL AND toLower(trim(toString(c.label))) IN ["true", "false"]
RETURN count(c) AS labels, count(c) - count(c.held_out) AS unchecked
