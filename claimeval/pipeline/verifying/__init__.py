"""The parts of `verify`: its sources, its report, storing, batches and its typed request."""
