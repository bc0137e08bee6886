"""Converted models against what transformers gives in 32 bits."""

import json
import shlex
import shutil
import sys

import numpy as np
import pytest

from claimeval.errors import InputError, UnavailableError
from claimeval.reading.embeddings import embed
from claimeval.reading.judges.nli.framing import shipped_weights
from claimeval.reading.networks import runtime as networks
from claimeval.reading.networks.checkpoints import Checkpoint
from claimeval.reading.networks.entailment import entailment
from claimeval.reading.networks.runtime import load_network
from claimeval.reading.settings import TextSettings
from tests.conftest import SMALL_NLI_MODEL

pytestmark = pytest.mark.usefixtures("models")

PYTHON = shlex.quote(sys.executable)
CLAIM = "The bridge is closed."
# Long enough to reach DeBERTa's logarithmic distances.
LOG_BOOK = " ".join(f"On day {day} the ferry carried {day * 7} passengers." for day in range(1, 26))
# From transformers 5.27.
LOGITS = {
    ("Police closed the bridge on Monday.", CLAIM): [-4.15, 3.55, -1.03],
    ("The bridge is open as usual.", CLAIM): [4.88, -2.79, -2.45],
    ("The bridge was built in 1932.", CLAIM): [0.6, -2.91, 2.1],
    (f"The ferry is red. {LOG_BOOK}", "The ferry is blue."): [1.73, -1.79, 0.09],
}
COSINES = {
    "Police closed the bridge on Monday.": 0.729,
    "The bridge was built in 1932.": 0.522,
    "Ten quick recipes with lentils.": -0.043,
}


def network(name, runtime="onnx"):
    return load_network(Checkpoint.named(str(name)), 512, TextSettings.load(model_runtime=runtime))


def test_deberta_gives_the_logits_of_transformers():
    assert network(SMALL_NLI_MODEL).run(list(LOGITS)) == pytest.approx(np.array([*LOGITS.values()]), abs=0.5)


def test_deberta_gives_the_hidden_state_of_transformers():
    states = network(SMALL_NLI_MODEL).run(list(LOGITS), hidden=True)
    assert states[0, :6] == pytest.approx([-0.01, 1.0, 0.11, 0.14, -0.46, 0.18], abs=0.1)


def test_the_default_english_models_have_weights_for_frames():
    defaults = {TextSettings.model_fields[name].default for name in ("nli_model", "second_nli_model")}
    assert shipped_weights().keys() == defaults


def test_bert_gives_the_cosines_of_transformers():
    vectors = embed([CLAIM, *COSINES, ""])
    assert vectors[1:] @ vectors[0] == pytest.approx([*COSINES.values(), 0], abs=0.02)


def test_a_result_does_not_depend_on_its_batch():
    pairs, run = list(LOGITS)[:3], network(SMALL_NLI_MODEL).run
    alone = np.concatenate([run([pair]) for pair in pairs])
    assert run([*pairs, ("A longer passage, so that the others are padded.", CLAIM)])[:3] == pytest.approx(
        alone, abs=0.1
    )


def test_no_text_is_embedded_twice(models):
    embed(["Once only.", "Once  only."])
    embed(["Once only.", "And a new one."])
    assert models == ["Once only.", "And a new one."]


@pytest.fixture
def folder(tmp_path):
    """A user's own copy of the small model, less its weights."""
    for name in ("config.json", "tokenizer.json"):
        shutil.copy(Checkpoint.named(SMALL_NLI_MODEL).require(name), tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"model_type": "bart"}, UnavailableError, f"{PYTHON} -m pip install torch transformers"),
        ({"id2label": {"0": "sad", "1": "glad"}}, InputError, "It has: sad, glad"),
        ({}, InputError, "could not be loaded"),
    ],
    ids=["needs the extra", "no entailment model", "damaged weights"],
)
def test_a_model_that_cannot_serve_says_why(folder, monkeypatch, changes, error, message):
    monkeypatch.setattr(networks, "find_spec", lambda name: None)
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | changes))
    (folder / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(error) as raised:
        entailment([(CLAIM, "The bridge is open.")], str(folder))
    assert message in str(raised.value)


def test_a_missing_folder_is_not_taken_for_a_name():
    with pytest.raises(InputError, match="neither a folder nor a name"):
        Checkpoint.named("/no/such/folder")


@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta", "deberta-v2"])
def test_each_architecture_agrees_with_pytorch(folder, kind):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    options = {"vocab_size": 128_100, "hidden_size": 32, "intermediate_size": 64, "num_labels": 3}
    options |= {"num_hidden_layers": 2, "num_attention_heads": 2, "initializer_range": 0.2, "pad_token_id": 0}
    if kind == "deberta-v2":
        original = json.loads((folder / "config.json").read_text())
        config = transformers.DebertaV2Config(**original | options | {"pooler_hidden_size": 32})
    else:
        config = transformers.AutoConfig.for_model(kind, **options)
    torch.manual_seed(0)
    transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
    for hidden in (False, True):
        exact, ours = (network(folder, runtime).run(list(LOGITS), hidden) for runtime in ("torch", "onnx"))
        assert np.abs(ours - exact).max() < 0.05 * np.abs(exact).max()
