"""Runs a pretrained entailment model. No pair of texts is read twice."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from claimeval.errors import InputError
from claimeval.reading.networks.cache import Pair, remembered
from claimeval.reading.networks.checkpoints import Checkpoint
from claimeval.reading.networks.runtime import Network, load_network
from claimeval.reading.settings import TextSettings

MOST_TOKENS = 512
CHUNK_CHARACTERS = 100_000


def entailment(pairs: Sequence[Pair], model: str) -> NDArray[np.float32]:
    """For each claim and text, the logarithms of the chances of entailment, neither and contradiction."""
    if not pairs:
        return np.zeros((0, 3), np.float32)
    checkpoint = Checkpoint.named(model)

    def compute(new: list[Pair]) -> NDArray[np.float32]:
        columns = label_columns(checkpoint)
        return network(model).run([(text, claim) for claim, text in new])[:, columns]

    logits = remembered(
        checkpoint.cache / "entailment.sqlite", pairs, compute, "Judging stance", CHUNK_CHARACTERS
    )
    return np.asarray(log_softmax(logits, axis=1))


def hidden_states(pairs: Sequence[Pair], model: str) -> NDArray[np.float32]:
    """For each claim and text, a vector from inside the model, which tells more than its three chances."""

    def compute(new: list[Pair]) -> NDArray[np.float32]:
        return network(model).run([(text, claim) for claim, text in new], hidden=True)

    return remembered(Checkpoint.named(model).cache / "hidden.sqlite", pairs, compute, "Judging stance")


def network(model: str) -> Network:
    return load_network(Checkpoint.named(model), MOST_TOKENS, TextSettings.load())


def label_columns(checkpoint: Checkpoint) -> list[int]:
    """Where the model puts entailment, neutral and contradiction among its outputs."""
    labels = checkpoint.config().get("id2label", {})
    columns = {str(name).lower()[:6]: int(column) for column, name in labels.items()}
    try:
        return [columns[start] for start in ("entail", "neutra", "contra")]
    except KeyError:
        raise InputError(
            f"The model {checkpoint.name} needs the labels entailment, neutral and contradiction to judge "
            f"stance. It has: {', '.join(map(str, list(labels.values())[:10])) or 'none'}."
        ) from None
