"""Passages, embeddings, stance and near-copies."""
