"""Cues by meaning: a text is of a kind if its embedding is near those of the kind's examples.

The multilingual model puts a phrase near its translation, so these English examples serve other languages.
"""

Examples = tuple[str, ...]

UNTRUE: Examples = ("This is false.", "That is not true.", "It is a hoax.", "It is a lie.", "It is made up.")
REBUTTAL: Examples = (
    "That is not true.",
    "It was made up.",
    "That is nonsense.",
    "The story was wrong and has been withdrawn.",
    "It was only a joke.",
    "There is no evidence for it.",
    "It is a fake.",
    "None of it is real.",
)
HEARSAY: Examples = (
    "According to rumours,",
    "People on social media say that",
    "It is rumoured that",
    "A viral message claims that",
    "Allegedly",
    "According to unconfirmed reports,",
    "Some people believe that",
)
ATTRIBUTION: Examples = (
    "According to the police,",
    "The ministry announced that",
    "On Monday,",
    "Figures show that",
    "The court ruled that",
    "A spokesman said that",
    "The newspaper reported that",
)
"""Openings that look like hearsay, after which a page still stands by what it says."""
NO_EFFECT: Examples = (
    "There was no significant difference.",
    "It had no effect.",
    "There is no evidence that it works.",
    "It did not improve outcomes.",
)
