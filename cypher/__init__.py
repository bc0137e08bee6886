"""Every hand-written Cypher statement, one to a file."""
