UNWIND $ids AS id
MATCH (c:Claim {category: $category, id: id})
RETURN collect(properties(c)) AS claims
