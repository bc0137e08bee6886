change {.id, .at, .author, .by, .kind, .key, .evidence, .subject, .field, .old, .new, .undoes,
  undoable: coalesce(change.undoable, false), undone: coalesce(change.undone, false)}
