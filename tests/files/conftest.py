import pytest

from claimeval import progress
from tests.files.reading import read_file


@pytest.fixture
def notes():
    """The notes that the user has been given."""
    heard = []
    listener = progress.Listener()
    listener.note = heard.append
    with progress.listening(listener):
        yield heard


@pytest.fixture
def read(tmp_path):
    """`read_file`, for a file's text or bytes."""

    def read(content, kind="claims", **options):
        path = tmp_path / "file"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_file(path, kind, **options)

    return read
