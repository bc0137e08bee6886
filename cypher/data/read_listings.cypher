UNWIND $shards AS shard
MATCH (l:Listing {category: $category, kind: $kind, shard: shard})
RETURN shard, l.data AS data
