UNWIND $rows AS row
OPTIONAL MATCH (host:Domain {category: $category, name: row.platform}) WHERE host.trust IN $inherited
CREATE (d:Domain {category: $category, trust: host.trust, inherited: CASE WHEN host IS NOT NULL THEN true END})
SET d += row
RETURN collect([row.name, id(d)]) AS nodes
