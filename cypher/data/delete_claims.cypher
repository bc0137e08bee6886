UNWIND $ids AS id
MATCH (c:Claim {category: $category, id: id})
WITH collect(c) AS claims
FOREACH (c IN claims | DETACH DELETE c)
FOREACH (row IN $changes | CREATE (change:Change {category: $category}) SET change += row)
