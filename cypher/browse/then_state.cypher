// Ends a statement that has collected the list `found`. So the category's state is read after the rows.
OPTIONAL MATCH (k:Category {name: $category}) WHERE k.generation IS NOT NULL
RETURN found, @{browse/state_fields} AS state
