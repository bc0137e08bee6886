MERGE (d:Document {category: $category, id: $id})
SET d.text = $text, d.name = coalesce($name, d.name), d.verified_at = $now
WITH d
CALL (d) {
  MATCH (d)-[earlier:MAKES_CLAIM]->() DELETE earlier
}
UNWIND $claims AS claim
MATCH (c:Claim {category: $category, id: claim.id})
CREATE (d)-[:MAKES_CLAIM {start: claim.start, end: claim.end, speaker: claim.speaker, place: claim.place}]->(c)
