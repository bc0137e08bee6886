MATCH (k:Category {name: $category})
RETURN k {.name, .model, .stale, .writing, .unfinished, .unfinished_files, .threshold, .runs, .generation, .version} AS state
