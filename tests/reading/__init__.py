"""Tests of reading text: stance, embeddings, and the model checkthat."""
