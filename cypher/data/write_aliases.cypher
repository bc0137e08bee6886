UNWIND $rows AS row
MERGE (a:Alias {category: $category, key: row.key})
SET a += row
