MATCH (k:Category)
WITH k ORDER BY k.name
WITH collect(k) AS found
RETURN size(found) AS total, [
  k IN found[$offset..$offset + $limit] |
  k {.name, .model, .stale, .writing, .unfinished, .threshold, .runs, .generation, .version}
] AS states
