// Times are the database's, so the workers' clocks need not agree. A job that waits for its pieces has no worker.
MATCH (j:Job {status: "running"}) WHERE j.seen_at < timestamp() - $silence AND j.shared IS NULL
SET j.held = true
REMOVE j.held
WITH j WHERE j.status = "running" AND j.seen_at < timestamp() - $silence AND j.shared IS NULL
SET j.losses = coalesce(j.losses, 0) + 1, j.progress = null, j.done = 0
SET j.status = CASE WHEN j.cancelling THEN "cancelled" WHEN j.losses >= $losses THEN "failed" ELSE "queued" END
SET j.error = CASE WHEN j.status = "failed" THEN $error END
FOREACH (_ IN CASE WHEN j.status <> "queued" THEN [1] END | SET j.finished_at = timestamp(), j.halted = true)
RETURN j.id AS id, j.status = "queued" AS queued
