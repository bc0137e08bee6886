k {.name, .model, .stale, .writing, .unfinished, .threshold, .runs, .generation, .version,
  unfinished_files: coalesce(k.unfinished_files, [])}
