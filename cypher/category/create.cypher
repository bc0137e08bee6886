// The generation starts from the clock, so that a dropped and remade category never repeats one.
MERGE (k:Category {name: $category})
ON CREATE SET k.stale = true, k.writing = false, k.version = 0, k.runs = 0, k.generation = 2 * timestamp()
