// Only the attempt that has the job may write to it.
MATCH (j:Job {id: $id})
SET j.held = true
REMOVE j.held
WITH j WHERE j.status = "running" AND j.attempts = $attempt AND j.shared IS NULL
SET j += $properties, j.seen_at = timestamp()
FOREACH (_ IN CASE WHEN NOT j.status IN ["queued", "running"] THEN [1] END |
  SET j.finished_at = timestamp(), j.halted = true)
FOREACH (p IN CASE j.status WHEN "succeeded" THEN [(p)-[:PART_OF]->(j) | p] END | DETACH DELETE p)
RETURN j.cancelling OR EXISTS { (j)-[:PART_OF]->({halted: true}) } AS cancelling
