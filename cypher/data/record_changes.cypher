UNWIND $rows AS row
CREATE (change:Change {category: $category})
SET change += row
