MATCH (d:Domain {category: $category, name: $name})
SET d.trust = $trust, d.inherited = null
WITH d
CALL {
  MATCH (account:Domain {category: $category, platform: $name}) WHERE account.trust IS NULL OR account.inherited
  SET account.trust = $passed, account.inherited = CASE WHEN $passed IS NOT NULL THEN true END
}
WITH d WHERE d.trust IS NULL AND NOT (d)-[:HAS_WEBPAGE]->()
DETACH DELETE d
