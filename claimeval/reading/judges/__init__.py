"""The judges, which say whether a passage supports a claim."""
