MATCH (j:Job {id: $id})
SET j.held = true
REMOVE j.held
FOREACH (_ IN CASE j.status WHEN "running" THEN [1] END | SET j.cancelling = true)
FOREACH (_ IN CASE j.status WHEN "queued" THEN [1] END | SET j.status = "cancelled", j.finished_at = timestamp())
RETURN properties(j) AS job
