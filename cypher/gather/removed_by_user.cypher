UNWIND $ids AS id
MATCH (change:Change {category: $category, key: id})
USING INDEX change:Change(category, key)
WHERE change.dropped
RETURN collect(change.evidence) AS ids
