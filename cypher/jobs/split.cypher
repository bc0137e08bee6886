// An attempt that has lost the job, or one that follows an attempt which split it, adds nothing.
MATCH (j:Job {id: $id})
SET j.held = true
REMOVE j.held
WITH j WHERE j.status = "running" AND j.attempts = $attempt AND j.total IS NULL
SET j.task = $task, j.total = $total
WITH j UNWIND range(0, size($pieces) - 1) AS number
CREATE (j)<-[:PART_OF]-(:Job:Piece {
  id: j.id + "-" + number, number: number, items: $pieces[number], category: j.category, status: "queued",
  attempts: 0, done: 0, cancelling: false, created_at: j.created_at, seen_at: timestamp()
})
