UNWIND $ids AS id
MATCH (c:Claim {category: $category, id: id})
DETACH DELETE c
