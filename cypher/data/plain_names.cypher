MATCH (a:Alias {category: $category}) WHERE a.key IS NOT NULL AND a.into IS NULL
MATCH (d:Domain {category: $category, name: a.name})
WITH d LIMIT $limit
RETURN collect(d.name) AS names
