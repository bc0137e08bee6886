import pytest

from claimeval import progress
from claimeval.reading.networks.runtime import Network
from tests.conftest import SMALL_NLI_MODEL


@pytest.fixture
def models(model_cache, hub_models, monkeypatch):
    """Real models, the small one for English. Gives the list of the inputs that they go on to read."""
    monkeypatch.setenv("CLAIMEVAL_CACHE", str(model_cache))
    monkeypatch.setenv("CLAIMEVAL_NLI_MODEL", SMALL_NLI_MODEL)
    monkeypatch.setenv("CLAIMEVAL_MODEL_RUNTIME", "onnx")
    read, run = [], Network.run

    def recorded(network, inputs, hidden=False):
        read.extend(inputs)
        return run(network, inputs, hidden)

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
