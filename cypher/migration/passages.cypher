UNWIND $urls AS url
MATCH (:Webpage {category: $category, url: url})-[:CONTAINS_EVIDENCE]->(e)
RETURN collect(e.id) AS ids
