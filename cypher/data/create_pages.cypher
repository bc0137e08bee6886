UNWIND $domains AS domain
MATCH (d:Domain {category: $category, name: domain.name})
FOREACH (page IN domain.pages |
  CREATE (d)-[:HAS_WEBPAGE]->(:Webpage {category: $category, url: page[0], rating: page[1], unresolved: page[2]}))
