CALL {
  UNWIND $domains AS row
  MATCH (d:Domain {category: $category, name: row.name})
  SET d += row
}
UNWIND $passages AS row
MATCH (e:Evidence {category: $category, id: row.id})<-[:CONTAINS_EVIDENCE]-(w)
SET e.credibility = row.credibility, w.credibility = row.credibility
