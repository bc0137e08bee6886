"""The default model, its explanations and its advice."""
