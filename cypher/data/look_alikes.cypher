UNWIND $stems AS stem
MATCH (d:Domain {category: $category}) WHERE d.name STARTS WITH stem[1] AND d.name <> stem[0]
WITH stem, d WHERE NOT d.name CONTAINS "/"
RETURN collect([stem[0], d.name]) AS pairs
