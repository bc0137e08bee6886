import runpy
from pathlib import Path

import pytest

import claimeval


def test_the_notebook_runs(hub_models, capsys):
    pytest.importorskip("pandas")
    names = runpy.run_path(str(Path(claimeval.__file__).parent / "examples" / "check_answers.py"))
    assert list(names["claims"].verdict) == ["true", "false", "true"]
    assert "900 metres" in capsys.readouterr().out.partition("The source says:")[2]
