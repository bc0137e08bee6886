// The edges mirror each source's `follows` and `follow_rates`.
// An edge with no rate is the user's own.
MATCH (d:Domain {category: $category}) WHERE d.name IS NOT NULL
FOREACH (old IN [(d)-[edge:FOLLOWS]->(:Domain) WHERE edge.rate IS NOT NULL | edge] | DELETE old)
WITH d WHERE d.follows IS NOT NULL
UNWIND range(0, size(d.follows) - 1) AS i
MATCH (leader:Domain {category: $category, name: d.follows[i]})
CREATE (d)-[:FOLLOWS {rate: d.follow_rates[i]}]->(leader)
