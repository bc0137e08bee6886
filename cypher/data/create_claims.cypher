UNWIND $rows AS row
CREATE (c:Claim {category: $category})
SET c += row, c.imported_label = row.label, c.verdict = row.label
@mark
