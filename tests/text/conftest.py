import os

import pytest
from huggingface_hub import try_to_load_from_cache

from claimeval import progress
from claimeval.errors import UnavailableError
from claimeval.text.checkpoints import Checkpoint
from claimeval.text.networks import Network
from claimeval.text.settings import TextSettings

SMALL_NLI_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
SMALL_MODELS = {SMALL_NLI_MODEL, TextSettings.model_fields["embedding_model"].default}

_unreachable: dict[str, str] = {}


@pytest.fixture
def small_downloads(monkeypatch):
    """Skips a test once it needs a model that cannot be had, or a large one that was not asked for."""
    find = Checkpoint.find

    def find_or_skip(checkpoint, filename):
        name = checkpoint.name
        if name in _unreachable:
            pytest.skip(_unreachable[name])
        wanted = checkpoint.folder or name in SMALL_MODELS or os.environ.get("TEST_LARGE_MODELS")
        if not wanted and not try_to_load_from_cache(name, "model.safetensors"):
            pytest.skip(f"{name} is a download of about 500 MB. Set TEST_LARGE_MODELS=1 to allow it.")
        try:
            return find(checkpoint, filename)
        except UnavailableError as error:
            pytest.skip(_unreachable.setdefault(name, str(error)))

    monkeypatch.setattr(Checkpoint, "find", find_or_skip)
    monkeypatch.setenv("CLAIMEVAL_NLI_MODEL", SMALL_NLI_MODEL)


@pytest.fixture(scope="session")
def model_cache(tmp_path_factory):
    """Empty at first, so that every run converts and runs the models. Their downloads are kept elsewhere."""
    return tmp_path_factory.mktemp("model-cache")


@pytest.fixture
def models(model_cache, small_downloads, monkeypatch):
    """Real models, the small one for English. Gives the list of the inputs that they go on to read."""
    monkeypatch.setenv("CLAIMEVAL_CACHE", str(model_cache))
    monkeypatch.setenv("CLAIMEVAL_MODEL_RUNTIME", "onnx")
    read, run = [], Network.run

    def recorded(network, inputs):
        read.extend(inputs)
        return run(network, inputs)

    monkeypatch.setattr(Network, "run", recorded)
    return read


class Recorder(progress.Listener):
    def __init__(self):
        self.notes, self.steps = [], []

    def note(self, message):
        self.notes.append(message)

    def advance(self, task, done, total):
        self.steps.append((task, done, total))


@pytest.fixture
def heard():
    with progress.listening(recorder := Recorder()):
        yield recorder
