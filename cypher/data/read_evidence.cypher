// The matches are optional because users may delete a page or a claim in Cypher.
UNWIND $ids AS id
MATCH (e:Evidence {category: $category, id: id})
OPTIONAL MATCH (e)-[edge:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM|MENTIONS_CLAIM]->(c)
OPTIONAL MATCH (w)-[:CONTAINS_EVIDENCE]->(e)
RETURN collect(e {.*, claim_id: c.id, url: w.url, strength: edge.strength}) AS passages
