MATCH (d:Domain {category: $category, name: $name})
SET d.trust = $trust
WITH d WHERE d.trust IS NULL AND NOT (d)-[:HAS_WEBPAGE]->()
DETACH DELETE d
