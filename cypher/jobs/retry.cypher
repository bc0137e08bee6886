// Pieces that succeeded stay as they are.
MATCH (j:Job&!Piece {id: $id})
SET j.held = true
REMOVE j.held
WITH j WHERE j.status IN ["failed", "cancelled"]
WITH j, [(p)-[:PART_OF]->(j) WHERE p.status <> "succeeded" | p] AS unfinished
FOREACH (t IN unfinished + j |
  SET t.status = "queued", t.cancelling = false, t.seen_at = timestamp(), t.done = 0
  REMOVE t.halted, t.error, t.result, t.progress, t.losses, t.finished_at, t.notes)
RETURN j.id AS id
