"""Search providers, fetching and extraction."""
