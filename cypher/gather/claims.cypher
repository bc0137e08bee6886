UNWIND $ids AS id
MATCH (c:Claim {category: $category, id: id})
RETURN collect(c {
  .id, .text, .date, .search_status, .search_results, .unread_urls, .unread_reasons,
  .search_key, .searched_with, .refreshing
}) AS claims
