MATCH (j:Job) WHERE j.finished_at IS NOT NULL
WITH j ORDER BY j.finished_at DESC SKIP $kept
DELETE j
