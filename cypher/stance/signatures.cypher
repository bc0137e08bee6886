MATCH (c:Claim {category: $category}) WHERE c.id IS NOT NULL
MATCH (c)<--(e:Evidence) WHERE e.stance IS NULL AND coalesce(e.text, e.title) IS NOT NULL
RETURN c.id AS id,
  collect(DISTINCT coalesce(CASE WHEN e.predicted_stance IS NOT NULL THEN e.predicted_by END, "")) AS judges
