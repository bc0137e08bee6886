"""Only until pipeline/check.py imports this from reading.checkable."""

MAX_CLAIM_CHARACTERS = 2_000
