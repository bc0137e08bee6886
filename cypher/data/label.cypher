// Labelling takes no category lock, so each label is set only if the claim still has the one that was read.
UNWIND $rows AS row
MATCH (c:Claim {category: $category, id: row.key})
SET c.held = true
REMOVE c.held
WITH c, row WHERE coalesce(toLower(trim(toString(c.label))), "") = coalesce(row.old, "")
SET c.label = row.new, c.verdict = coalesce(row.new, c.model_verdict),
    c.imported_label = CASE row.by WHEN "import" THEN row.new ELSE c.imported_label END,
    c.confirmed_label = null
// With no model_verdict, the claim was labelled at the last evaluation, and its figures only repeat that label.
FOREACH (_ IN CASE WHEN c.model_verdict IS NULL THEN [1] END |
  REMOVE c.score, c.probability, c.probability_false, c.probability_half_true)
@{browser/mark_verdict}
CREATE (change:Change {category: $category})
SET change += row
RETURN collect(c.id) AS ids
