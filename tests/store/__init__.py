"""Tests of the package that talks to Neo4j."""
