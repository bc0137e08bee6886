UNWIND $ids AS id
MATCH (c:Claim {category: $category, id: id})
RETURN collect(c {
  .id, text: coalesce(toString(c.text), ""), date: toString(c.date), .search_status, .search_key,
  searched_with: coalesce(c.searched_with, []), found_with: coalesce(c.found_with, []),
  unread_urls: coalesce(c.unread_urls, []), unread_reasons: coalesce(c.unread_reasons, []),
  .documents_stamp, .refreshing, search_exclude: coalesce(c.search_exclude, []), .search_before
}) AS claims
