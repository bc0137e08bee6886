import os

import pytest
from huggingface_hub import try_to_load_from_cache

from claimeval import progress
from claimeval.reading.networks.runtime import Network
from claimeval.reading.settings import TextSettings
from tests.conftest import SMALL_NLI_MODEL


def require_large(*names):
    """Large downloads must be asked for."""
    downloaded = all(try_to_load_from_cache(name, "model.safetensors") for name in names)
    if not downloaded and not os.environ.get("TEST_LARGE_MODELS"):
        pytest.skip("These models are about 1 GB. Set TEST_LARGE_MODELS=1 to download them.")


@pytest.fixture
def multilingual_models():
    settings = TextSettings.load()
    require_large(settings.multilingual_nli_model, settings.multilingual_embedding_model)


@pytest.fixture
def default_models(model_cache, hub_models, monkeypatch):
    """The English models that users get."""
    monkeypatch.setenv("CLAIMEVAL_CACHE", str(model_cache))
    monkeypatch.delenv("CLAIMEVAL_SECOND_NLI_MODEL")
    settings = TextSettings.load()
    require_large(settings.nli_model, settings.second_nli_model)


@pytest.fixture(scope="session")
def model_cache(tmp_path_factory):
    """Empty at first, so that every run converts and runs the models. Their downloads are kept elsewhere."""
    return tmp_path_factory.mktemp("model-cache")


@pytest.fixture
def models(model_cache, hub_models, monkeypatch):
    """Real models, the small one for English. Gives the list of the inputs that they go on to read."""
    monkeypatch.setenv("CLAIMEVAL_CACHE", str(model_cache))
    monkeypatch.setenv("CLAIMEVAL_NLI_MODEL", SMALL_NLI_MODEL)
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
