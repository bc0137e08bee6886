// The user's own Category nodes have no generation.
MATCH (k:Category) WHERE k.generation IS NOT NULL
WITH k ORDER BY k.name
WITH collect(k) AS found
RETURN size(found) AS total, [k IN found[$offset..$offset + $limit] | @state] AS states
