// How many claims have each verdict, and how many of those were labelled?
MATCH (c:Claim {category: $category})
RETURN c.verdict AS verdict, count(*) AS claims, count(c.label) AS labelled
ORDER BY claims DESC, verdict
