UNWIND $rows AS row
CREATE (d:Domain {category: $category})
SET d += row
