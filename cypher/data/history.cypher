MATCH (change:Change {category: $category}) WHERE change.at < $before
WITH change ORDER BY change.category DESC, change.at DESC LIMIT $limit
RETURN @{data/change} AS change
