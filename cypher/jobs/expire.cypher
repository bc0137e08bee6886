MATCH (j:Job&!Piece) WHERE j.finished_at IS NOT NULL
WITH j ORDER BY j.finished_at DESC SKIP $kept
OPTIONAL MATCH (p)-[:PART_OF]->(j)
DETACH DELETE p, j
