UNWIND $keys AS name
MATCH (d:Domain {category: $category, name: name})
WITH [] AS pages, collect(d) AS domains
@{data/prune}
