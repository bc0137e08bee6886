// Follows any SET of c.verdict. Browser can colour by label only, so a label mirrors the verdict.
REMOVE c:True:False:HalfTrue:Conflicting
FOREACH (_ IN CASE WHEN c.verdict = "true" THEN [1] END | SET c:True)
FOREACH (_ IN CASE WHEN c.verdict = "false" THEN [1] END | SET c:False)
FOREACH (_ IN CASE WHEN c.verdict = "half-true" THEN [1] END | SET c:HalfTrue)
FOREACH (_ IN CASE WHEN c.verdict = "conflicting" THEN [1] END | SET c:Conflicting)
