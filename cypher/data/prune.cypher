// Ends a statement that has the lists `pages` and `domains`. It looks nothing up by key, because each such
// look-up goes through all the nodes that its transaction has deleted.
WITH domains, [w IN pages WHERE NOT (w)-[:CONTAINS_EVIDENCE]->()] AS empty
CALL {
  WITH empty
  UNWIND empty AS w
  MATCH (d)-[:HAS_WEBPAGE]->(w)
  RETURN collect(DISTINCT d) AS sites
}
FOREACH (w IN empty | DETACH DELETE w)
WITH empty, [d IN domains + sites WHERE NOT (d)-[:HAS_WEBPAGE]->()] AS bare
// A source with a setting of its own stays, so that the setting holds when its pages come back.
FOREACH (d IN bare | SET d.held = true REMOVE d.held)
WITH empty, [d IN bare WHERE d.trust IS NULL OR d.inherited] AS removed,
  [d IN bare WHERE d.trust IS NOT NULL AND d.inherited IS NULL | d.name] AS kept
FOREACH (d IN removed | DETACH DELETE d)
RETURN size(empty) AS pages, size(removed) AS domains, kept
