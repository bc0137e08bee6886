MATCH (n) WHERE id(n) IN $ids AND n.category = $category
DETACH DELETE n
