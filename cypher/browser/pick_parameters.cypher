MATCH (d:Domain)-[:HAS_WEBPAGE]->()-[:CONTAINS_EVIDENCE]->()-->(c:Claim) RETURN c.category AS category, c.id AS claim, d.name AS domain, split(c.text, " ")[-1] AS words LIMIT 1
