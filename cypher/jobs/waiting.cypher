MATCH (j:Job {status: "queued"}) WHERE j.seen_at < timestamp() - $silence
WITH j ORDER BY j.created_at
RETURN collect(j.id) AS ids
