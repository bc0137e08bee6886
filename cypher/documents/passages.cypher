UNWIND $ids AS id
MATCH (c:Claim {category: $category, id: id})<--(e:Evidence)<--(w:Webpage)
RETURN c.id AS claim_id, e.id AS id, w.url AS page, coalesce(e.text, e.title, "") AS text, e.place AS place,
  coalesce(e.stance, e.predicted_stance, "neutral") AS stance,
  CASE WHEN e.stance IS NULL THEN e.predicted_confidence END AS confidence,
  CASE WHEN e.stance IS NULL THEN e.predicted_quote END AS deciding_words,
  e.engine = $engine AND e.stance IS NULL AND e.edited IS NULL AS replaceable
