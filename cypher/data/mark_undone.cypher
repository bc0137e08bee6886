UNWIND $ids AS id
MATCH (change:Change {category: $category, id: id})
SET change.undone = true, change.undoable = false, change.dropped = null
