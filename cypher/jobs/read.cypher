MATCH (j:Job&!Piece {id: $id})
OPTIONAL MATCH (p)-[:PART_OF]->(j)
WITH j, sum(p.done) AS done, collect(DISTINCT p.notes) AS piece_notes
RETURN j {.*, done, piece_notes} AS job
