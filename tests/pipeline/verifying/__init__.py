"""Checking whole texts, and finding similar claims."""
