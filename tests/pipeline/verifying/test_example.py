import os
import runpy
import subprocess
import sys
from pathlib import Path

import claimeval
from tests.test_docs import PAGES, blocks


def test_the_notebook_runs(hub_models, capsys):
    names = runpy.run_path(str(Path(claimeval.__file__).parent / "examples" / "check_answers.py"))
    assert list(names["claims"]["verdict"]) == ["true", "false", "true"]
    assert "900 metres" in capsys.readouterr().out.partition("The source says:")[2]


def test_the_manuals_examples_run(hub_models, tmp_path, capsys):
    manual = PAGES["verify.md"].read_text(encoding="utf-8")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    (script,), (program,) = blocks("verify.md", "sh"), blocks("verify.md", "python")
    printed = subprocess.check_output(
        ["bash", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, text=True
    )
    assert printed.splitlines()[-1] in manual
    exec(program, {})
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == ["true", "false"]
