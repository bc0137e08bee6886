nullIf(toLower(trim(toStringOrNull(c.label))), "")
