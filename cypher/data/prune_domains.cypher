// A source that the user has judged stays, so that the setting holds when its pages come back.
UNWIND $keys AS name
MATCH (d:Domain {category: $category, name: name}) WHERE NOT (d)-[:HAS_WEBPAGE]->()
SET d.held = true
REMOVE d.held
WITH d, name, d.trust IS NULL AS unjudged
FOREACH (_ IN CASE WHEN unjudged THEN [1] END | DETACH DELETE d)
RETURN count(CASE WHEN unjudged THEN 1 END) AS removed, collect(CASE WHEN NOT unjudged THEN name END) AS kept
