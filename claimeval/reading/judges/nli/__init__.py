"""The judge that needs no labels and no server."""
