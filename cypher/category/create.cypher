// Users may have :Category nodes of their own, so ours are unique by a property that only they have.
// The generation starts from the clock, so that a dropped and remade category never repeats one.
MERGE (k:Category {claimeval_name: $category})
ON CREATE SET k.name = $category, k.stale = true, k.writing = false, k.version = 0, k.runs = 0,
  k.generation = 2 * timestamp()
