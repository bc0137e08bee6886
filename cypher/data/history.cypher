MATCH (change:Change {category: $category}) WHERE change.at < $before
RETURN properties(change) AS change ORDER BY change.category DESC, change.at DESC LIMIT $limit
