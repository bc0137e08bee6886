// Locks the node until the transaction ends, so that what is read next stays true.
MATCH (n:@kind {category: $category, @key: $key})
SET n.held = true
REMOVE n.held
RETURN properties(n) AS properties
