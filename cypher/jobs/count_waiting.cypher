MATCH (j:Job {status: "queued"}) RETURN count(j) AS waiting
