RETURN EXISTS {
  MATCH (c:Claim {category: $category}) WHERE c.id IS NOT NULL
  MATCH (c)<-[:MENTIONS_CLAIM]-(e) WHERE e.stance IS NULL AND (e.text IS NOT NULL OR e.title IS NOT NULL)
} AS found
