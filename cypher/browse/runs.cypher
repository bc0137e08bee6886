// A run's rules, weights and changes are long, so a list leaves them out.
MATCH (r:Run {category: $category}) WHERE $oldest <= r.number <= $newest
RETURN r {.number, .at, .model, .objective, .changed, seconds: r.seconds_total} AS run ORDER BY r.number DESC
