"""The manual's examples run, its links lead somewhere, and it leaves out no setting, command or function."""

import os
import pkgutil
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import claimeval
from claimeval.reading.stance import Passage, predict
from claimeval.rules import parse
from claimeval.service.cli import main
from claimeval.settings import Section
from claimeval.store.snapshot import read_corpus
from tests.models.worlds import with_records

ROOT = Path(__file__).parents[1]
SOURCE_FOLDERS = ("claimeval", "service", "tests", "benchmarks", "scripts")
PAGES = {path.name: path for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}
MANUAL = "\n".join(path.read_text(encoding="utf-8") for path in PAGES.values())


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", PAGES[page].read_text(encoding="utf-8"), re.DOTALL)
    assert found
    return found


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_tutorial(category, tmp_path):
    script = re.sub(r"(claimeval \w+) town", rf"\1 {category}", "".join(blocks("tutorial.md", "sh")))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "2 false, 2 true" in done.stdout.partition("Verdicts that changed")[0]
    assert "The market moves to Sunday,false" in (tmp_path / "verdicts.csv").read_text()


def test_the_python_examples(category, capsys):
    for block in blocks("python.md", "python"):
        exec(block.replace('"village"', repr(category)), {})
    printed = capsys.readouterr().out
    assert re.search(r"gazette.example 0\.[5-9]", printed)
    assert "Solving: 1 of 1" in printed


def test_the_example_of_a_baseline():
    exec(blocks("architecture.md", "python")[0], names := {})
    world = with_records().say("good.example", "supports", "open")
    world.sites["bad.example"]["trust"] = "ignore"
    scores = names["AGREEMENT"].fit(world.corpus())
    assert scores.verdict[-1] == "true"
    assert np.isnan(scores.credibility["Domain"]).tolist() == [False, True, False]


def test_the_rule_examples():
    assert all(parse(block).rules for block in blocks("rules.md", "psl"))


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    text = PAGES[page].read_text(encoding="utf-8")
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        path = PAGES[page].parent / (target or page)
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), f"{target}#{anchor}"


def test_the_named_source_files_exist():
    files = [path.as_posix() for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*.py")]
    named = set(re.findall(r"`(\w+/[\w/]+\.py)`", MANUAL))
    assert named and [name for name in named if not any(file.endswith(f"/{name}") for file in files)] == []


def test_every_setting_is_documented():
    for package in (claimeval, import_module("claimeval.service")):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if module.name != "claimeval.__main__":
                import_module(module.name)
    # Each search service gets a section when it is first used, and the manual gives those names' pattern.
    sections = [section for section in Section.__subclasses__() if section.__name__.endswith("Settings")]
    names = {name.upper() for section in sections for name in section.model_fields}
    assert "GROUNDING_BUDGET" in names
    assert {name for name in names if not re.search(rf"`(CLAIMEVAL_)?{name}`", MANUAL)} == set()


def test_every_command_and_function_is_documented():
    assert {name for name in main.commands if not re.search(rf"(claimeval |`){name}\b", MANUAL)} == set()
    python = PAGES["python.md"].read_text()
    assert {name for name in claimeval.__all__ if name.islower() and name not in python} == set()


def test_the_readmes_checks(neo4j_server, category, default_models):
    _, checks, text, _ = blocks("README.md", "sh")
    script = checks.replace(" --documents", f" --category {category} --documents") + text
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    printed = subprocess.check_output(
        ["bash", "-ec", script], cwd=ROOT, env=os.environ | {"PATH": path}, text=True
    )
    assert re.findall(r"Verdict: (\w+)", printed)[:2] == ["true", "false"]
    assert "This is false." in printed
    assert "2 claims: 1 true, 1 false" in printed


def test_the_examples_of_a_model_and_a_judge(store, category):
    names = {}
    for block in blocks("architecture.md", "python"):
        exec(block, names)
    assert predict([Passage("Owls nest here", "Owls nest here.")], names["QuotingJudge"]())[0].side == 1
    evidence = [{"claim_id": "owls", "url": "a.example", "stance": "refutes"}]
    claimeval.import_rows(store, category, [{"id": "owls", "text": "Owls nest here"}], evidence)
    assert names["AGREEMENT"].fit(read_corpus(store, category)).verdict.tolist() == ["false"]
