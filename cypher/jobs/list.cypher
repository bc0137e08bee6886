MATCH (j:Job&!Piece)
WHERE ($category IS NULL OR $category IN j.categories)
  AND ($status IS NULL OR j.status = $status) AND ($kind IS NULL OR j.kind = $kind)
WITH j ORDER BY j.created_at DESC, j.id
WITH collect(j) AS found
RETURN size(found) AS total, [
  j IN found[$offset..$offset + $limit] |
  j {.id, .kind, .category, .categories, .subject, .author, .status, .attempts, .cancelling, .created_at,
     .started_at, .finished_at, .progress, .error, .task, .total,
     done: reduce(sum = 0, done IN [(p)-[:PART_OF]->(j) | p.done] | sum + done)}
] AS jobs
