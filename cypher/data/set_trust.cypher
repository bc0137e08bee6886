// An account with no setting of its own has its host's, if that is one of $inherited.
MATCH (d:Domain {category: $category, name: $name})
OPTIONAL MATCH (host:Domain {category: $category, name: d.platform}) WHERE $trust IS NULL AND host.trust IN $inherited
SET d.trust = coalesce($trust, host.trust), d.inherited = CASE WHEN host IS NOT NULL THEN true END
WITH d, d.trust AS trust, CASE WHEN $trust IN $inherited THEN $trust END AS passed
CALL {
  WITH passed
  MATCH (account:Domain {category: $category, platform: $name}) WHERE account.trust IS NULL OR account.inherited
  SET account.trust = passed, account.inherited = CASE WHEN passed IS NOT NULL THEN true END
}
FOREACH (_ IN CASE WHEN $trust IS NULL AND NOT (d)-[:HAS_WEBPAGE]->() THEN [1] END | DETACH DELETE d)
RETURN trust
