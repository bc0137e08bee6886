from itertools import count

import numpy as np
import pytest

from claimeval.errors import UnavailableError
from claimeval.reading.networks import cache as memory
from claimeval.reading.networks.cache import remembered

TEXTS = ["x" * length for length in (14, 10, 12, 11, 13, 10)]


class Lengths:
    def __init__(self, calls=None):
        self.seen, self.calls = [], calls

    def __call__(self, texts):
        if self.calls == len(self.seen):
            raise KeyboardInterrupt
        self.seen += texts
        return np.array([[len(text)] for text in texts], dtype=np.float32)


def test_interrupted_work_resumes_and_nothing_is_done_twice(tmp_path, heard):
    path, first, second = tmp_path / "results.sqlite", Lengths(calls=2), Lengths()
    with pytest.raises(KeyboardInterrupt):
        remembered(path, TEXTS, first, "Measuring", chunk_characters=10)
    results = remembered(path, TEXTS, second, "Measuring", chunk_characters=10)
    assert results[:, 0].tolist() == list(map(len, TEXTS))
    assert first.seen + second.seen == sorted(set(TEXTS))
    assert heard.steps[-4:] == [("Measuring", done, 3) for done in range(4)]


@pytest.mark.parametrize(
    ("seconds", "warning"), [(0.1, None), (9, "about 5 minutes"), (900, "about 8 hours")]
)
def test_long_work_says_early_how_long_it_will_take(tmp_path, heard, monkeypatch, seconds, warning):
    """The clock moves by `seconds` over the three chunks that are timed, of a hundred."""
    monkeypatch.setattr(memory, "monotonic", count(0, seconds).__next__)
    texts = [f"{number:010}" for number in range(100)]
    remembered(tmp_path / "results.sqlite", texts, Lengths(), "Measuring", chunk_characters=10)
    assert [warning in note for note in heard.notes] == ([True] if warning else [])


def test_the_cache_holds_no_text(tmp_path):
    remembered(tmp_path / "results.sqlite", ["a private passage"], Lengths(), "Measuring")
    assert b"private" not in (tmp_path / "results.sqlite").read_bytes()


def test_a_damaged_cache_is_named(tmp_path):
    (tmp_path / "results.sqlite").write_text("not a database, " * 20)
    with pytest.raises(UnavailableError, match=r"results\.sqlite.*safe to delete"):
        remembered(tmp_path / "results.sqlite", TEXTS, Lengths(), "Measuring")
