// Follows any SET of c.verdict. Browser can colour by label only, so a label mirrors the verdict.
FOREACH (_ IN CASE WHEN c:True AND coalesce(c.verdict, "") <> "true" THEN [1] END | REMOVE c:True)
FOREACH (_ IN CASE WHEN c:False AND coalesce(c.verdict, "") <> "false" THEN [1] END | REMOVE c:False)
FOREACH (_ IN CASE WHEN c:HalfTrue AND coalesce(c.verdict, "") <> "half-true" THEN [1] END | REMOVE c:HalfTrue)
FOREACH (_ IN CASE WHEN c:Conflicting AND coalesce(c.verdict, "") <> "conflicting" THEN [1] END | REMOVE c:Conflicting)
FOREACH (_ IN CASE WHEN c.verdict = "true" THEN [1] END | SET c:True)
FOREACH (_ IN CASE WHEN c.verdict = "false" THEN [1] END | SET c:False)
FOREACH (_ IN CASE WHEN c.verdict = "half-true" THEN [1] END | SET c:HalfTrue)
FOREACH (_ IN CASE WHEN c.verdict = "conflicting" THEN [1] END | SET c:Conflicting)
