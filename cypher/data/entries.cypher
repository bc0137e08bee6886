MATCH (change:Change {category: $category}) WHERE change.id @test $id
WITH change LIMIT $limit
RETURN properties(change) AS change ORDER BY change.at DESC
