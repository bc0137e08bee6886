// The first SET holds the node, so that a label given meanwhile is seen in `version`.
MATCH (k:Category {name: $category}) WHERE k.generation IS NOT NULL
SET k.runs = k.runs + 1
SET k.model = $run.model, k.rules = $run.rules, k.stale = k.version <> $version
CREATE (r:Run) SET r = $run, r.category = $category, r.number = k.runs
RETURN r.number AS number
