UNWIND $rows AS row
MATCH (n:@kind {category: $category, @key: row.@key})
SET n += row
