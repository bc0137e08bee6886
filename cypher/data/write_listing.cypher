MERGE (l:Listing {category: $category, kind: $kind, shard: $shard}) SET l.data = $data
