"""The public functions, against a real database."""
