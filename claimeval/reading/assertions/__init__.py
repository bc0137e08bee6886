"""Works out what a page itself says on a claim: what governs its sentences, and which of them bear on it."""
