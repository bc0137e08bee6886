"""Tells whether a page means a statement, or has it only in a plot, a drill, a draft, a rumour or the like.

An entailment model finds any statement that a text holds, whatever its frame. Its hidden state does show the
frame, so a logistic regression reads that. `python -m benchmarks.framing --write` fits the weights.
"""

import json
import re
from functools import cache
from importlib.resources import files

import numpy as np

from claimeval.reading.networks.entailment import hidden_states

PLAINLY_ASSERTED = -3
"""Below these log-odds, as on most real pages, the larger model is not asked."""

_ARTICLE = re.compile(r"^(?:The|An?) ")


def in_real_life(statement: str) -> str:
    """Asked so, a model pays more heed to the frame."""
    return f"In real life, {_ARTICLE.sub(lambda article: article[0].lower(), statement).rstrip('.')}."


def framed_odds(statement: str, text: str, model: str) -> float | None:
    """The log-odds that the text only frames the statement. None for a model that has no weights."""
    if model not in shipped_weights():
        return None
    constant, *weights = shipped_weights()[model]
    (state,) = hidden_states([(in_real_life(statement), text)], model)
    return float(constant + np.dot(state, weights))


@cache
def shipped_weights() -> dict[str, list[float]]:
    """By model: the constant, and then a weight for each dimension of its hidden state."""
    return dict(json.loads(files(__package__).joinpath("framing.json").read_bytes()))
