// `computed` is widened first, so that the next run can clear whatever a crash leaves behind.
MATCH (k:Category {name: $category}) WHERE k.generation IS NOT NULL
SET k.writing = true, k.computed = $computed
