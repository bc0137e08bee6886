UNWIND $keys AS url
MATCH (w:Webpage {category: $category, url: url})
WITH collect(w) AS pages, [] AS domains
@{data/prune}
