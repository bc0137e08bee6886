MATCH (k:Category {name: $category})
RETURN k {.name, .model, .stale, .writing, .unfinished, .unfinished_files, .runs, .generation, .version} AS state
