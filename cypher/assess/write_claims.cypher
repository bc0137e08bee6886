// Labelling does not wait for the category's lock, so the label is read here, once the first SET holds the claim.
UNWIND $rows AS row
MATCH (c:Claim {category: $category, id: row.id})
SET c += row
SET c.verdict = coalesce(nullIf(toLower(trim(toString(c.label))), ""), c.model_verdict)
@mark
