// Passages and pages are counted by degree, which does not visit them.
CALL {
  MATCH (c:Claim {category: $category}) WHERE c.id IS NOT NULL
  WITH c.verdict AS verdict, count(*) AS claims, count(c.label) AS labelled, sum(
    COUNT { (c)<-[:SUPPORTS_CLAIM]-() } + COUNT { (c)<-[:DOES_NOT_SUPPORT_CLAIM]-() }
      + COUNT { (c)<-[:MENTIONS_CLAIM]-() }
  ) AS evidence
  RETURN sum(claims) AS claims, sum(labelled) AS labelled, sum(evidence) AS evidence,
    collect([toString(coalesce(verdict, "none")), claims]) AS verdicts
}
CALL {
  MATCH (d:Domain {category: $category}) WHERE d.name IS NOT NULL
  RETURN count(d) AS domains, sum(COUNT { (d)-[:HAS_WEBPAGE]->() }) AS pages
}
RETURN claims, labelled, evidence, pages, domains, verdicts
