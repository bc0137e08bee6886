UNWIND $rows AS row
CREATE (c:Claim {category: $category})
SET c.imported_label = row.label, c.verdict = toLower(toString(row.label))
SET c += row
@{browser/mark_verdict}
