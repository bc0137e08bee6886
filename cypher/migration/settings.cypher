MATCH (d:Domain {category: $category}) WHERE d.name IS NOT NULL AND d.trust IS NOT NULL AND d.inherited IS NULL
RETURN d.name AS name, d.trust AS trust
