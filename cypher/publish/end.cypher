MATCH (k:Category {name: $category}), (r:Run {category: $category, number: $number})
WHERE k.generation IS NOT NULL
SET r += $seconds, k.writing = false, k.generation = k.generation + 1, k.computed = $computed
