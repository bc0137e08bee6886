// The user's own Category nodes have no generation.
MATCH (k:Category) WHERE k.name > $after AND k.generation IS NOT NULL
WITH k ORDER BY k.name
WITH collect(k) AS found
RETURN size(found) AS total, [k IN found[$offset..$offset + $limit] | @{browse/state_fields}] AS states
