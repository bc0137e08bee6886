"""The type of a passage's edge to its claim, which follows its stance."""

EDGE_OF_SIDE = {
    "supports": "SUPPORTS_CLAIM",
    "refutes": "DOES_NOT_SUPPORT_CLAIM",
    "neutral": "MENTIONS_CLAIM",
}


def edge_type(stance: str | None) -> str:
    """A passage that has not been judged counts as neutral."""
    return EDGE_OF_SIDE.get(stance or "", EDGE_OF_SIDE["neutral"])
