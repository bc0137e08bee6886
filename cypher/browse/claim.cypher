UNWIND $keys AS key
MATCH (c:Claim {category: $category, id: key})
WITH collect(properties(c)) AS found
@{browse/then_state}
