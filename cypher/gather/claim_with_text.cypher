MATCH (c:Claim {category: $category}) WHERE c.id IS NOT NULL AND c.text = $text
RETURN min(c.id) AS id
