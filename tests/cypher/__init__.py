"""Tests of the example queries and the cookbook."""
