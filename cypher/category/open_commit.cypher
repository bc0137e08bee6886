// The next odd number; see locking.whole_read.
MATCH (k:Category {name: $category}) WHERE k.generation IS NOT NULL
SET k.generation = k.generation + 1 + k.generation % 2
