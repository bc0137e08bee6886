// The next even number, unless it is even; see locking.whole_read.
MATCH (k:Category {name: $category}) WHERE k.generation IS NOT NULL
SET k.generation = k.generation + k.generation % 2
