// Ends the wait of jobs whose pieces are done. One failed piece, or a cancellation, halts all the others.
MATCH (j:Job&!Piece {status: "running", shared: true}) WHERE $id IS NULL OR j.id = $id
SET j.held = true
REMOVE j.held
WITH j WHERE j.shared
MATCH (p)-[:PART_OF]->(j)
WITH j, collect(DISTINCT p.status) AS statuses, min(p.error) AS error
SET j.halted = CASE WHEN j.cancelling OR error IS NOT NULL THEN true END
WITH j, error WHERE statuses = ["succeeded"] OR (j.halted AND NOT "running" IN statuses)
SET j.status = CASE WHEN j.cancelling THEN "cancelled" WHEN j.halted THEN "failed" ELSE "queued" END
SET j.shared = null, j.seen_at = timestamp(), j.finished_at = CASE WHEN j.halted THEN timestamp() END,
    j.error = CASE WHEN j.status = "failed" THEN error END
WITH j WHERE j.status = "queued"
RETURN j.id AS id
