MATCH (p)-[:PART_OF]->(:Job {id: $id})
RETURN p.id AS id, p.status AS status, p.result AS result ORDER BY p.number
