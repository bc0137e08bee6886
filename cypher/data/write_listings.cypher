UNWIND $rows AS row
MERGE (l:Listing {category: $category, kind: $kind, shard: row.shard})
SET l.data = row.data
