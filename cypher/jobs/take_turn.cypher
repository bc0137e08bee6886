// Those who submit a job or ask for a turn at a search service wait on this node, so that two cannot take one place.
MATCH (f:Format {product: "claimeval"})
SET f.held = true
REMOVE f.held
