"""Turns a page or a file into a `Document`."""
