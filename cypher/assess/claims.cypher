UNWIND $ids AS id
MATCH (c:Claim {category: $category, id: id})
RETURN properties(c) AS claim, COLLECT {
  MATCH (rival:Claim {category: $category, group: c.group}) WHERE c.group <> "" AND rival <> c
  RETURN properties(rival) ORDER BY coalesce(rival.score, 0) DESC, rival.id LIMIT $most_rivals
} + COLLECT {
  UNWIND coalesce(c.model_repeats, []) + coalesce(c.model_negates, []) AS key
  MATCH (repeat:Claim {category: $category, id: key})
  RETURN properties(repeat)
} AS related
