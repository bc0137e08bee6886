"""Tests that kill commands and Neo4j, and leave it no room to write."""
