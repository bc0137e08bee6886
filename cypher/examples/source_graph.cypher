// Draw one source with its pages, its passages and the claims that they address.
MATCH (d:Domain {category: $category, name: $domain})
OPTIONAL MATCH path = (d)-[:HAS_WEBPAGE]->()-[:CONTAINS_EVIDENCE]->()-->(:Claim)
RETURN d, path
LIMIT 100
