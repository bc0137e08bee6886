// The pieces of a job that is `halted` stop, and no others begin.
MATCH (j:Job&!Piece {id: $id})
SET j.held = true
REMOVE j.held
FOREACH (_ IN CASE j.status WHEN "running" THEN [1] END | SET j.cancelling = true)
FOREACH (_ IN CASE j.status WHEN "queued" THEN [1] END | SET j.status = "cancelled", j.finished_at = timestamp())
FOREACH (_ IN CASE WHEN j.cancelling OR j.status = "cancelled" THEN [1] END | SET j.halted = true)
