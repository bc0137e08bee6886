UNWIND $keys AS key
MATCH (change:Change {category: $category, key: key})
USING INDEX change:Change(category, key)
WHERE change.at < $before AND (change.kind = "Domain") = $source AND NOT change.kind IN ["Category", "Listing"]
WITH change ORDER BY change.at DESC LIMIT $limit
RETURN @{data/change} AS change
