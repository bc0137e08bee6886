// Labelling does not wait for an evaluation, so the label is read here, once the first SET holds the claim.
UNWIND range(0, size($ids) - 1) AS i
MATCH (c) WHERE id(c) = $ids[i]
SET c.model_verdict = $verdicts[i]
SET c.verdict = coalesce(nullIf(toLower(trim(toString(c.label))), ""), c.model_verdict)
@mark
