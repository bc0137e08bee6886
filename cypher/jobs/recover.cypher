// Times are the database's, so the workers' clocks need not agree.
MATCH (j:Job {status: "running"}) WHERE j.seen_at < timestamp() - $silence
SET j.held = true
REMOVE j.held
WITH j WHERE j.status = "running" AND j.seen_at < timestamp() - $silence
SET j.losses = coalesce(j.losses, 0) + 1, j.progress = null
SET j.status = CASE WHEN j.cancelling THEN "cancelled" WHEN j.losses >= $losses THEN "failed" ELSE "queued" END
SET j.finished_at = CASE WHEN j.status <> "queued" THEN timestamp() END,
    j.error = CASE WHEN j.status = "failed" THEN $error END
