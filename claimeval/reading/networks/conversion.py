"""Turns a BERT, RoBERTa or DeBERTa-v3 checkpoint into an 8-bit ONNX model, with no need for PyTorch.

The model takes a tokenizer's three arrays. It gives each token's vector; a classifier gives its logits
first, and then the vectors that enter its last layer.
It runs twice as fast as a published 32-bit file. A published 8-bit file is a fifth faster still, but has
three times the error (`python -m benchmarks.stance runtime`).
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto
from safetensors.numpy import load_file

from claimeval.reading.networks.onnx_graph import RUNTIME, Graph

Config = Mapping[str, Any]
Weights = NDArray[np.float32]
IDS, MASK, TYPES = "input_ids", "attention_mask", "token_type_ids"


def convertible(config: Config) -> bool:
    """Whether `convert` knows the architecture that a config.json describes."""
    if config.get("hidden_act") != "gelu":
        return False
    if config.get("model_type") == "deberta-v2":
        return bool(
            config.get("share_att_key")
            and config.get("position_buckets", 0) > 0
            and config.get("norm_rel_ebd") == "layer_norm"
            and not config.get("position_biased_input", True)
            and not config.get("conv_kernel_size")
            and all(kind in config.get("pos_att_type", "") for kind in ("c2p", "p2c"))
        )
    absolute = config.get("position_embedding_type", "absolute") == "absolute"
    return absolute and config.get("model_type") in ("bert", "roberta", "xlm-roberta")


def convert(config: Config, checkpoint: Path, target: Path) -> None:
    tensors = load_file(checkpoint)
    prefix = next(name for name in tensors if "word_embeddings" in name).partition("embeddings")[0]
    tensors = {name.removeprefix(prefix): tensor for name, tensor in tensors.items()}
    encoder = (_Deberta if config["model_type"] == "deberta-v2" else _Bert)(config, tensors)
    encoder.graph.save(encoder.build(), target)


class _Bert:
    """Builds the graph of a BERT or RoBERTa encoder. Methods take and return the names of its values."""

    projections = ("query", "key", "value")
    score_terms = 1

    def __init__(self, config: Config, tensors: Mapping[str, NDArray[Any]]) -> None:
        self.config, self.tensors = config, tensors
        self.heads = config["num_attention_heads"]
        self.graph = Graph(IDS, MASK, TYPES)
        self.apply = self.graph.apply
        self.length = self.apply("Shape", IDS, start=1)

    def build(self) -> list[str]:
        classifies = any(name.startswith("classifier.") for name in self.tensors)
        layers = self.config["num_hidden_layers"]
        mask = self.apply("Cast", MASK, to=TensorProto.INT32)
        states = self.normalise("embeddings.LayerNorm", self.embed())
        for number in range(layers):
            layer, entering = f"encoder.layer.{number}", states
            context = self.attend(f"{layer}.attention.self", states, mask)
            if classifies and number == layers - 1:
                # Only the first token is read from here on.
                states, context = (self.apply("Slice", value, [0], [1], [1]) for value in (states, context))
            states = self.add_residual(f"{layer}.attention.output", context, states)
            inner = self.dense(f"{layer}.intermediate.dense", self.graph.quantise(states))
            states = self.add_residual(f"{layer}.output", self.apply("Gelu", inner, domain=RUNTIME), states)
        return [self.classify(self.apply("Squeeze", states, [1])), entering] if classifies else [states]

    def embed(self) -> str:
        first = 0 if self.config["model_type"] == "bert" else self.config["pad_token_id"] + 1
        table = self.weight("embeddings.position_embeddings")[first:]
        positions = self.apply("Slice", table, [0], self.length)
        types = self.weight("embeddings.token_type_embeddings")
        kinds = self.apply("Gather", types, self.apply("Min", TYPES, len(types) - 1))
        return self.apply("Sum", self.words(), positions, kinds)

    def words(self) -> str:
        return self.graph.look_up(self.tensors["embeddings.word_embeddings.weight"], IDS)

    def attend(self, name: str, states: str, mask: str) -> str:
        quantised = self.graph.quantise(states)
        query, key, value = (self.dense(f"{name}.{part}", quantised) for part in self.projections)
        scale = (self.score_terms * self.config["hidden_size"] / self.heads) ** -0.5
        bias = self.position_scores(name, query, key, scale)
        operands = query, key, value, "", mask, bias
        return self.apply("MultiHeadAttention", *operands, num_heads=self.heads, scale=scale, domain=RUNTIME)

    def position_scores(self, name: str, query: str, key: str, scale: float) -> str:
        return ""

    def classify(self, first: str) -> str:
        if "classifier.out_proj.weight" in self.tensors:
            hidden = self.apply("Tanh", self.float_dense("classifier.dense", first))
            return self.float_dense("classifier.out_proj", hidden)
        return self.float_dense("classifier", self.apply("Tanh", self.float_dense("pooler.dense", first)))

    def add_residual(self, name: str, value: str, residual: str) -> str:
        change = self.dense(f"{name}.dense", self.graph.quantise(value))
        return self.normalise(f"{name}.LayerNorm", self.apply("Add", change, residual))

    def dense(self, name: str, quantised: tuple[str, str]) -> str:
        return self.apply("Add", self.graph.multiply(quantised, self.weight(name)), self.bias(name))

    def float_dense(self, name: str, value: str) -> str:
        return self.apply("Gemm", value, self.weight(name), self.bias(name), transB=1)

    def normalise(self, name: str, value: str) -> str:
        epsilon = self.config["layer_norm_eps"]
        return self.apply("LayerNormalization", value, self.weight(name), self.bias(name), epsilon=epsilon)

    def weight(self, name: str) -> Weights:
        return self.tensors[f"{name}.weight"].astype(np.float32)

    def bias(self, name: str) -> Weights:
        return self.tensors[f"{name}.bias"].astype(np.float32)


class _Deberta(_Bert):
    """Attention also scores each token against its distance from the other (He et al., 2021).

    The distances' projections do not depend on the text, so they are worked out here, once.
    """

    projections = ("query_proj", "key_proj", "value_proj")
    score_terms = 3

    def __init__(self, config: Config, tensors: Mapping[str, NDArray[Any]]) -> None:
        super().__init__(config, tensors)
        table = self.weight("encoder.rel_embeddings")
        table -= table.mean(axis=1, keepdims=True)
        table /= np.sqrt(table.var(axis=1, keepdims=True) + config["layer_norm_eps"])
        self.distances = table * self.weight("encoder.LayerNorm") + self.bias("encoder.LayerNorm")

        # A text of n tokens has 2n - 1 distances. One more makes the rows easy to shift.
        buckets = _distance_buckets(config)
        middle = [len(buckets) // 2]
        self.before = self.apply("Sub", self.length, 1)
        bounds = (
            self.apply("Sub", middle, self.before),
            self.apply("Add", self.apply("Add", middle, self.length), 1),
        )
        self.rising, self.falling = (self.apply("Slice", row, *bounds) for row in (buckets, buckets[::-1]))
        width = self.apply("Add", self.length, self.before)
        self.shifted = self.apply("Concat", [0, 0], self.length, width, axis=0)

    def embed(self) -> str:
        return self.words()

    def position_scores(self, name: str, query: str, key: str, scale: float) -> str:
        forward = self._against_distances(query, f"{name}.key_proj", scale, self.falling)
        backward = self._against_distances(key, f"{name}.query_proj", scale, self.rising)
        return self.apply("Add", forward, self.apply("Transpose", backward, perm=[0, 1, 3, 2]))

    def classify(self, first: str) -> str:
        return self.float_dense("classifier", self.apply("Gelu", self.float_dense("pooler.dense", first)))

    def _against_distances(self, tokens: str, projection: str, scale: float, buckets: str) -> str:
        table = scale * (self.distances @ self.weight(projection).T + self.bias(projection))
        by_head = table.reshape(len(table), self.heads, -1).transpose(1, 0, 2)
        used = self.apply("Transpose", self.apply("Gather", by_head, buckets, axis=1), perm=[0, 2, 1])
        heads = self.apply("Reshape", tokens, [0, 0, self.heads, -1])
        scores = self.apply("MatMul", self.apply("Transpose", heads, perm=[0, 2, 1, 3]), used)
        # Rows that are one shorter line distances up with positions, much faster than a look-up would.
        flat = self.apply("Slice", self.apply("Reshape", scores, [0, 0, -1]), self.before, [-1], [2])
        return self.apply("Slice", self.apply("Reshape", flat, self.shifted), [0], self.length, [3])


def _distance_buckets(config: Config) -> NDArray[np.int64]:
    """The row of the distance table for distances from -512 to 512: logarithmic when they are far."""
    span, longest = config["position_buckets"], config["max_position_embeddings"]
    reach = config["max_relative_positions"] if config.get("max_relative_positions", 0) > 0 else longest
    distance, near = np.arange(-512, 513), span // 2
    growth = np.log(np.maximum(np.abs(distance), near) / near) / np.log((reach - 1) / near)
    far = np.sign(distance) * (np.ceil(growth * (near - 1)) + near)
    buckets = np.where(np.abs(distance) <= near, distance, far) + span
    return np.asarray(buckets.clip(0, 2 * span - 1), dtype=np.int64)
