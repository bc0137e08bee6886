// Submitters take turns on this node, so that two cannot both fill the last place in the queue.
MATCH (f:Format {product: "claimeval"})
SET f.held = true
REMOVE f.held
