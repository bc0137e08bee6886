// A stance that the user has given meanwhile stands.
UNWIND $rows AS row
MATCH (e:Evidence {category: $category, id: row[0]}) WHERE e.stance IS NULL
SET e.predicted_stance = row[1], e.predicted_confidence = row[2], e.predicted_quote = row[3], e.predicted_by = row[4]
WITH e
MATCH (e)-[old:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM|MENTIONS_CLAIM]->(c) WHERE type(old) <> "@type"
CREATE (e)-[new:@type]->(c)
SET new = properties(old)
DELETE old
