UNWIND $pairs AS pair
MATCH (c:Claim {category: $category, id: pair[0]}) WHERE c.text <> pair[1]
WITH c, pair WHERE c.label IS NOT NULL
  OR EXISTS { (c)<-[:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM]-(e) WHERE e.stance IS NOT NULL }
RETURN properties(c) AS claim, pair[1] AS text
