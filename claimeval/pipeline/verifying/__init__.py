"""The parts of `verify`: its sources, its report, storing in a category, and batches of texts."""
