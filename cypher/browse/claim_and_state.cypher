// The category's state is read after the claim.
OPTIONAL MATCH (c:Claim {category: $category, id: $id})
WITH head(collect(properties(c))) AS row
OPTIONAL MATCH (k:Category {name: $category})
RETURN row, @state AS state
