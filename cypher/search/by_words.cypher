// The index holds every category's claims, and yields the best first.
CALL db.index.fulltext.queryNodes("claim_words", $words) YIELD node, score
WHERE node.category = $category
WITH node, score LIMIT $limit
RETURN collect([id(node), score]) AS scores
