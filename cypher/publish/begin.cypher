// `computed` is widened first, so that the next run can clear whatever a crash leaves behind.
MATCH (k:Category {name: $category}) SET k.writing = true, k.computed = $computed
