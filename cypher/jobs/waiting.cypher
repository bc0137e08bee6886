MATCH (j:Job {status: "queued"})
WHERE j:Piece = $pieces AND j.seen_at < timestamp() - $silence AND NOT EXISTS { (j)-[:PART_OF]->({halted: true}) }
WITH j ORDER BY j.created_at, j.number
RETURN collect(j.id) AS ids
