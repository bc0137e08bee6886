MATCH (k:Category {name: $category}) WHERE k.generation IS NOT NULL
RETURN k {.name, .model, .stale, .writing, .unfinished, .threshold, .runs, .generation, .version,
  unfinished_files: coalesce(k.unfinished_files, [])} AS state
