MATCH (j:Job) WHERE $category IN j.categories DELETE j
