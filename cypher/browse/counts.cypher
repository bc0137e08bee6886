// Counts a category. Passages and pages are counted by degree, which does not visit them.
// `unseen` counts labels and settings that disagree with the stored results, as those set in Cypher do.
CALL {
  MATCH (c:Claim {category: $category}) WHERE c.id IS NOT NULL
  WITH c, @{data/label_of} AS label
  WITH c.verdict AS verdict, count(*) AS claims, count(label) AS labelled, sum(
    COUNT { (c)<-[:SUPPORTS_CLAIM]-() } + COUNT { (c)<-[:DOES_NOT_SUPPORT_CLAIM]-() }
      + COUNT { (c)<-[:MENTIONS_CLAIM]-() }
  ) AS evidence, count(
    CASE WHEN label IS NULL THEN CASE WHEN c.model_verdict IS NULL THEN c.verdict END
      WHEN c.model_verdict IS NOT NULL OR label <> coalesce(c.verdict, "") THEN label END
  ) AS relabelled
  RETURN sum(claims) AS claims, sum(labelled) AS labelled, sum(evidence) AS evidence,
    collect([toString(coalesce(verdict, "none")), claims]) AS verdicts, sum(relabelled) AS relabelled
}
CALL {
  MATCH (d:Domain {category: $category}) WHERE d.name IS NOT NULL
  RETURN count(d) AS domains, sum(COUNT { (d)-[:HAS_WEBPAGE]->() }) AS pages, count(
    CASE WHEN d.credibility <> CASE toLower(trim(toStringOrNull(d.trust)))
      WHEN "trust" THEN 1 WHEN "distrust" THEN 0 WHEN "ignore" THEN -1 END THEN d END
  ) AS rejudged
}
RETURN {claims: claims, labelled: labelled, evidence: evidence, pages: pages, domains: domains} AS counts,
  verdicts, relabelled + rejudged AS unseen
