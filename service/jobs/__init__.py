"""Long work in the background: its record, its queue and its workers."""
