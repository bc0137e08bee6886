// Draw one claim with its passages, pages and sources.
MATCH (c:Claim {category: $category, id: $claim})
OPTIONAL MATCH path = (:Domain)-[:HAS_WEBPAGE]->()-[:CONTAINS_EVIDENCE]->()-->(c)
RETURN c, path
LIMIT 100
