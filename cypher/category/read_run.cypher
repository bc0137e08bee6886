MATCH (k:Category {name: $category})
MATCH (r:Run {category: $category, number: coalesce($number, k.runs)})
RETURN properties(r) AS run
