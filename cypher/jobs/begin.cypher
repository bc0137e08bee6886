// Each change of a job locks it first, so that the status that is read next stays true.
// A piece is a Job too, so that it is taken, watched and recovered by the same statements.
MATCH (t:Job {id: $id})
SET t.held = true
REMOVE t.held
WITH t, coalesce(head([(t)-[:PART_OF]->(j) | j]), t) AS j
WHERE t.status = "queued" AND (t = j OR j.halted IS NULL)
SET t.status = "running", t.attempts = t.attempts + 1, t.worker = $worker, t.seen_at = timestamp(),
    t.started_at = CASE WHEN t.total IS NULL THEN timestamp() ELSE t.started_at END
RETURN t.id AS id, t.attempts AS attempt, t.items AS items, t.total IS NOT NULL AS is_split,
  j.id AS job, j.kind AS kind, j.categories AS categories, j.options AS options, j.author AS author
