// Only the attempt that has the job may write to it.
MATCH (j:Job {id: $id})
SET j.held = true
REMOVE j.held
WITH j WHERE j.status = "running" AND j.attempts = $attempt
SET j += $properties, j.seen_at = timestamp()
SET j.finished_at = CASE WHEN NOT j.status IN ["queued", "running"] THEN timestamp() END
RETURN j.cancelling AS cancelling
