"""Tests, run against a real Neo4j."""
