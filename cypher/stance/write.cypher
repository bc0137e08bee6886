// A stance that the user has given meanwhile stands.
UNWIND $ids AS id
MATCH (e:Evidence {category: $category, id: id}) WHERE e.stance IS NULL
SET e.predicted_stance = $stance
WITH e
MATCH (e)-[old:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM|MENTIONS_CLAIM]->(c) WHERE type(old) <> "@type"
CREATE (e)-[new:@type]->(c)
SET new = properties(old)
DELETE old
