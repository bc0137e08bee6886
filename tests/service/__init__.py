"""The HTTP service, as a real process on loopback."""
