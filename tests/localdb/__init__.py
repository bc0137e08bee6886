"""Tests of the local server, its backups and the Docker files."""
