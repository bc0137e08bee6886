// A prediction counts only where no stance was given.
UNWIND range(0, size($ids) - 1) AS position
MATCH (c:Claim {category: $category, id: $ids[position]})
MATCH (c)<-[r:SUPPORTS_CLAIM|DOES_NOT_SUPPORT_CLAIM|MENTIONS_CLAIM]-(e)<-[:CONTAINS_EVIDENCE]-(w)<-[:HAS_WEBPAGE]-(d)
WITH collect(e {
  .id, .text, .title, .stance, .credibility, .page_hash, .fetched_at, .unread,
  confidence: CASE WHEN e.stance IS NULL THEN e.predicted_confidence END,
  quote: CASE WHEN e.stance IS NULL THEN e.predicted_quote END,
  claim: position, edge: type(r), strength: coalesce(r.strength, 1.0), url: w.url, page_rating: w.rating, domain: d.name
}) AS passages, collect(DISTINCT d) AS domains
RETURN passages, [d IN domains | properties(d)] AS domains
