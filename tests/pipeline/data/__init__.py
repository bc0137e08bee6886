"""Tests of importing, exporting and editing a category."""
