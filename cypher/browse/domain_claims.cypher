// One entry for each claim that the source speaks of, the labelled ones first.
MATCH (:Domain {category: $category, name: $name})-[:HAS_WEBPAGE]->()-[:CONTAINS_EVIDENCE]->()
  -[edge:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM|MENTIONS_CLAIM]->(c)
WITH c, count(*) AS passages,
  count(CASE type(edge) WHEN "SUPPORTS_CLAIM" THEN 1 END) AS supports,
  count(CASE type(edge) WHEN "DOES_NOT_SUPPORT_CLAIM" THEN 1 END) AS refutes
WITH id(c) AS node, c.id AS id, @{data/label_of} AS label, supports, refutes, passages
ORDER BY label IS NULL, id
RETURN collect([node, label, supports, refutes, passages - supports - refutes]) AS sides
