MATCH (j:Job&!Piece {status: "queued"}) RETURN count(j) AS waiting
