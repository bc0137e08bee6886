MATCH (change:Change {category: $category, key: $key})
USING INDEX change:Change(category, key)
WHERE change.at < $before AND (change.kind = "Domain") = $source
RETURN properties(change) AS change ORDER BY change.at DESC LIMIT $limit
