"""Runs a pretrained model on texts or pairs of texts: by ONNX Runtime, or by PyTorch where that is needed."""

import shlex
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from tokenizers import Tokenizer

from claimeval import progress
from claimeval.errors import InputError, UnavailableError
from claimeval.reading.networks.checkpoints import Checkpoint
from claimeval.reading.settings import TextSettings

Batch = dict[str, NDArray[np.int64]]
Outputs = NDArray[np.float32]
Forward = Callable[[Batch, bool], Outputs]
"""Takes a batch, and whether to give the vectors that enter a classifier's last layer."""

CPU_BATCH_TOKENS = 384
GPU_BATCH_TOKENS = 16_384
CPU = ["CPUExecutionProvider"]
EXTRA = ("torch", "transformers")


class Network:
    """Gives a classifier's logits, or else the mean of the tokens' vectors."""

    def __init__(self, tokenizer: Tokenizer, forward: Forward, batch_tokens: int) -> None:
        self.tokenizer, self._forward, self._batch_tokens = tokenizer, forward, batch_tokens

    def run(self, inputs: Sequence[str] | Sequence[tuple[str, str]], hidden: bool = False) -> Outputs:
        """With `hidden`, a classifier gives vectors too. For a pair, the means of its two texts are added."""
        encodings = self.tokenizer.encode_batch(list(inputs))
        lengths = np.array([len(encoding.ids) for encoding in encodings])
        order = np.argsort(-lengths, kind="stable")
        results = [
            self._run_batch([encodings[row] for row in rows], hidden)
            for rows in self._batches(order, lengths)
        ]
        return np.concatenate(results)[np.argsort(order)]

    def _batches(
        self, longest_first: NDArray[np.int64], lengths: NDArray[np.int64]
    ) -> Iterator[NDArray[Any]]:
        while len(longest_first):
            size = max(1, self._batch_tokens // lengths[longest_first[0]])
            yield longest_first[:size]
            longest_first = longest_first[size:]

    def _run_batch(self, encodings: Sequence[Any], hidden: bool) -> Outputs:
        ids, mask, types = np.zeros((3, len(encodings), len(encodings[0].ids)), dtype=np.int64)
        for row, encoding in enumerate(encodings):
            end = len(encoding.ids)
            ids[row, :end], mask[row, :end], types[row, :end] = encoding.ids, 1, encoding.type_ids
        output = self._forward({"input_ids": ids, "attention_mask": mask, "token_type_ids": types}, hidden)
        if output.ndim == 2:
            return output
        texts = np.array([mask - types, types])
        shares = (texts / texts.sum(axis=2, keepdims=True).clip(min=1)).sum(axis=0, dtype=np.float32)
        return np.asarray(np.einsum("btd,bt->bd", output, shares))


@lru_cache(maxsize=6)
def load_network(checkpoint: Checkpoint, most_tokens: int, settings: TextSettings) -> Network:
    """The model, ready to run. Input is cut at `most_tokens`."""
    try:
        tokenizer = Tokenizer.from_file(str(checkpoint.require("tokenizer.json")))
        tokenizer.no_padding()
        tokenizer.enable_truncation(most_tokens)
        device = "cpu" if settings.model_runtime == "onnx" else _best_device()
        by_onnx = device == "cpu" and settings.model_runtime != "torch"
        path = _onnx_file(checkpoint) if by_onnx else None
        forward = onnx_forward(path, settings) if path else _torch(checkpoint, device, settings)
    except (InputError, UnavailableError, OSError):
        raise
    except Exception as error:  # Three libraries read the files, and each has errors of its own.
        raise InputError(f"The model {checkpoint.name} could not be loaded: {error!r}") from error
    return Network(tokenizer, forward, CPU_BATCH_TOKENS if device == "cpu" else GPU_BATCH_TOKENS)


def _onnx_file(checkpoint: Checkpoint) -> Path | None:
    converted = checkpoint.cache / "onnx" / "model.onnx"
    if converted.exists():
        return converted
    from claimeval.reading.networks.conversion import convert, convertible

    config = checkpoint.config()
    progress.note(f"Preparing the model {checkpoint.name}. Its first use downloads and converts it.")
    weights = checkpoint.find("model.safetensors") if convertible(config) else None
    if weights is None:
        return checkpoint.find("onnx/model.onnx") or checkpoint.find("model.onnx")
    checkpoint.cache.mkdir(parents=True, exist_ok=True)
    with FileLock(checkpoint.cache / "lock"), TemporaryDirectory(dir=checkpoint.cache) as scratch:
        if not converted.exists():
            draft = Path(scratch, "onnx")
            draft.mkdir()
            convert(config, weights, draft / converted.name)
            shutil.move(draft, converted.parent)
    return converted


def onnx_forward(path: Path, settings: TextSettings) -> Forward:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = settings.model_threads
    options.log_severity_level = 3
    # Waiting threads would otherwise spin, and starve a database on the same machine.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # The safe product takes twice as long, so only a processor that needs it gets it.
    options.add_session_config_entry("session.x64quantprecision", str(int(_products_overflow())))
    # The fused normalisation is eight times slower than its parts.
    session = onnxruntime.InferenceSession(path, options, CPU, disabled_optimizers=["SkipLayerNormFusion"])
    names = [entry.name for entry in session.get_inputs()]
    return lambda batch, hidden: session.run(None, {name: batch[name] for name in names})[int(hidden)]


@cache
def _products_overflow() -> bool:
    """Whether the quickest 8-bit product overflows here, as it does on x86 processors without VNNI."""
    import onnxruntime

    from claimeval.reading.networks.onnx_graph import Graph

    graph, size = Graph("ones"), 64
    values = graph.quantise(graph.apply("Cast", "ones", to=1))
    model = graph.model(graph.multiply(values, np.ones((size, size), np.float32)))
    session = onnxruntime.InferenceSession(model.SerializeToString(), providers=CPU)
    return not np.allclose(session.run(None, {"ones": np.ones((size, size), np.int64)})[0], size, rtol=0.01)


def _best_device() -> str:
    if not all(map(find_spec, EXTRA)):
        return "cpu"
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def _torch(checkpoint: Checkpoint, device: str, settings: TextSettings) -> Forward:
    if not all(map(find_spec, EXTRA)):
        raise UnavailableError(
            f"Running the model {checkpoint.name} this way needs the `nli` extra. Install it with: "
            f"{shlex.quote(sys.executable)} -m pip install {' '.join(EXTRA)}"
        )
    import torch
    import transformers

    if settings.model_threads:
        torch.set_num_threads(settings.model_threads)
    config = checkpoint.config()
    classifies = "SequenceClassification" in str(config.get("architectures"))
    loader = transformers.AutoModelForSequenceClassification if classifies else transformers.AutoModel
    model = loader.from_pretrained(checkpoint.folder or checkpoint.name).float().to(device).eval()
    names = ["input_ids", "attention_mask"]
    if config.get("type_vocab_size", 0) > 1:
        names.append("token_type_ids")

    def forward(batch: Batch, hidden: bool) -> Outputs:
        arrays = {name: torch.from_numpy(batch[name]).to(device) for name in names}
        with torch.inference_mode():
            output = model(**arrays, output_hidden_states=hidden)
        return np.asarray((output.hidden_states[-2] if hidden else output[0]).cpu().numpy())

    return forward
