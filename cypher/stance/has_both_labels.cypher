// The svm needs two claims of each label.
MATCH (c:Claim {category: $category}) WHERE c.id IS NOT NULL AND c.label IN ["true", "false"]
WITH c.label AS label, count(*) AS claims WHERE claims >= 2
RETURN count(*) = 2 AS found
