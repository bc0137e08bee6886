// Format 1 saved too little of a removed claim or passage to restore it.
MATCH (change:Change {category: $category}) WHERE change.at IS NOT NULL AND change.id IS NULL
WITH change LIMIT 5000
OPTIONAL MATCH (c:Claim {category: $category, id: change.key})
OPTIONAL MATCH (e:Evidence {category: $category, id: change.evidence})
WITH change, CASE change.kind WHEN "Claim" THEN c IS NULL WHEN "Evidence" THEN e IS NULL ELSE false END AS gone
SET change.id = right(randomUUID(), 10) + ".1",
    change.undoable = change.field <> "removed" AND NOT gone,
    change.dropped = CASE WHEN change.field = "removed" AND change.by = "user" AND gone THEN true END
RETURN count(change) AS changed
