MATCH (k:Category {name: $category})
OPTIONAL MATCH (r:Run {category: $category, number: k.runs})
RETURN properties(k) AS state, r {.number, .model, .rules, .details, .format} AS run
