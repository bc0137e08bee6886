MATCH (c:Claim {category: $category, id: $id}) RETURN properties(c) AS claim
