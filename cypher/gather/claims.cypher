UNWIND $ids AS id
MATCH (c:Claim {category: $category, id: id})
RETURN collect(c {
  .id, text: coalesce(toString(c.text), ""), date: toString(c.date), .search_status, .unread_urls,
  .unread_reasons, .search_key, .searched_with, .found_with, .documents_stamp, .refreshing
}) AS claims
