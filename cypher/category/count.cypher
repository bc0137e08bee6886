// Counts the category `name`. Passages and pages are counted by degree, which does not visit them.
CALL {
  WITH name
  MATCH (c:Claim {category: name}) WHERE c.id IS NOT NULL
  WITH c.verdict AS verdict, count(*) AS claims, count(c.label) AS labelled, sum(
    COUNT { (c)<-[:SUPPORTS_CLAIM]-() } + COUNT { (c)<-[:DOES_NOT_SUPPORT_CLAIM]-() }
      + COUNT { (c)<-[:MENTIONS_CLAIM]-() }
  ) AS evidence
  RETURN sum(claims) AS claims, sum(labelled) AS labelled, sum(evidence) AS evidence,
    collect([toString(coalesce(verdict, "none")), claims]) AS verdicts
}
CALL {
  WITH name
  MATCH (d:Domain {category: name}) WHERE d.name IS NOT NULL
  RETURN count(d) AS domains, sum(COUNT { (d)-[:HAS_WEBPAGE]->() }) AS pages
}
