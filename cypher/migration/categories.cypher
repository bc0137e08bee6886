MATCH (k:Category) WHERE k.generation IS NOT NULL AND k.runs IS NOT NULL
SET k.claimeval_name = k.name
RETURN k.name AS name
