"""Searches for a claim's pages, and fetches them."""
