// A label is disputed only if some passage takes the other side.
MATCH (c:Claim {category: $category}) WHERE c.id IS NOT NULL AND c.held_out IS NOT NULL
WITH c, @{data/label_of} AS label
WITH c, label, CASE label WHEN "true" THEN 1 - c.held_out WHEN "false" THEN c.held_out END AS doubt
WHERE doubt >= $least AND coalesce(c.confirmed_label, "") <> label AND CASE label
  WHEN "true" THEN EXISTS { (c)<-[:DOES_NOT_SUPPORT_CLAIM]-() }
  ELSE EXISTS { (c)<-[:SUPPORTS_CLAIM]-() } END
RETURN c.id AS id, c.text AS text, label, c.verdict AS verdict, c.probability AS probability, c.held_out AS held_out
ORDER BY doubt DESC, id SKIP $offset LIMIT $limit
