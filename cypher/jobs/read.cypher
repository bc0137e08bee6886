MATCH (j:Job&!Piece {id: $id})
OPTIONAL MATCH (p)-[:PART_OF]->(j)
WITH j, sum(p.done) AS done, collect(DISTINCT p.notes) AS piece_notes
RETURN j {.id, .kind, .category, .categories, .subject, .author, .status, .attempts, .cancelling, .created_at,
  .started_at, .finished_at, .progress, .error, .task, .total, .worker, .notes, .result, done, piece_notes,
  options: CASE WHEN $options THEN j.options END} AS job
