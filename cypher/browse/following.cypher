OPTIONAL MATCH (d:Domain {category: $category, name: $name})
RETURN COLLECT {
  MATCH (d)-[f:FOLLOWS]->(other) RETURN {name: other.name, rate: f.rate} ORDER BY f.rate DESC, other.name LIMIT $limit
} AS follows, COLLECT {
  MATCH (d)<-[f:FOLLOWS]-(other) RETURN {name: other.name, rate: f.rate} ORDER BY f.rate DESC, other.name LIMIT $limit
} AS followers
