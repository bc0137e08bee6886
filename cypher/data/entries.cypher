MATCH (change:Change {category: $category}) WHERE change.id @test $id
WITH change LIMIT $limit
RETURN @{data/change} AS entry, change.saved AS saved ORDER BY change.at DESC
