"""Runs pretrained models, and caches their results."""
