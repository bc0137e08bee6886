"""Baselines, weight learning and cross-validation."""
