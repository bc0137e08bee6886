CREATE (:Lock {category: $category})
