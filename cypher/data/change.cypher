change {.id, .at, .author, .by, .kind, .key, .evidence, .subject, .field, .old, .new, .undoable, .undone, .undoes}
