MATCH (change:Change {category: $category, dropped: true})
RETURN collect(change {.id, .kind, .key, .evidence, .old}) AS entries
