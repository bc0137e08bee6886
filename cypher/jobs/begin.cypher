// Each change of a job locks it first, so that the status that is read next stays true.
MATCH (j:Job {id: $id})
SET j.held = true
REMOVE j.held
WITH j WHERE j.status = "queued"
SET j.status = "running", j.attempts = j.attempts + 1, j.worker = $worker, j.started_at = timestamp(),
    j.seen_at = timestamp()
RETURN properties(j) AS job
