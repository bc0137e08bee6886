"""Searching, fetching and gathering."""
