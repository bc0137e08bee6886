"""A few of the trials of `python -m benchmarks.faults`, on small data."""

import sys
from functools import cache

import pytest

from tests.faults.rig import Rig, open_tripwire
from tests.faults.tasks import TASKS, Setting, Task
from tests.loopback import Web

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The faults are made with Linux's own means.")


@pytest.fixture(scope="module")
def trial(on_spare_server, tmp_path_factory):
    with Web() as web, open_tripwire() as tripwire, pytest.MonkeyPatch.context() as patch:
        for name, value in web.environment.items():
            patch.setenv(name, value)
        patch.setenv("CLAIMEVAL_CONFIG", str(tmp_path_factory.mktemp("faults") / "config.toml"))
        rig = Rig(tripwire, seed=0)

        @cache
        def learnt(name):
            task = TASKS[name](Setting(f"fault-{name}", tmp_path_factory.mktemp(name), web, claims=3))
            rig.learn(task)
            return task

        def run(name, fault, share):
            rig.problems.clear()
            return rig.trial(learnt(name), fault, share), rig.problems

        yield run


@pytest.mark.parametrize(
    ("task", "fault", "share", "expected"),
    [
        ("replace-rows", "command", 0.6, "interrupted, left refused by name"),
        ("evaluate", "command", 0.8, "interrupted"),
        ("gather", "worker", 0.5, "interrupted"),
        ("index-documents", "command", 0.4, "interrupted"),
        ("undo", "command", 0.6, "interrupted"),
        ("upgrade", "command", 0.6, "interrupted"),
        ("judge", "worker", 0.4, "interrupted"),
        ("check", "command", 0.7, "interrupted, left done in part"),
        ("verify", "command", 0.4, "interrupted"),
        ("verify-batch", "command", 0.5, "interrupted, left done in part"),
        ("replace-rows", "disk", 0.6, "interrupted, left refused by name"),
        ("label", "neo4j", 2.0, "acknowledged, left done"),
    ],
)
def test_a_fault_loses_and_tears_nothing_and_the_work_can_be_finished(trial, task, fault, share, expected):
    outcome, problems = trial(task, fault, share)
    assert problems == []
    assert expected in outcome


@pytest.mark.parametrize(("by_row", "states"), [(False, [set()]), (True, [{0}, {1}])])
def test_the_trials_tell_a_mix_from_a_whole(by_row, states):
    old, new = ([{"id": key, "score": score} for key in "ab"] for score in (0.1, 0.2))
    task = Task("unused", list, by_row=by_row, answers={0: {"claims": old}, 1: {"claims": new}})
    assert task.states_shown("claims", [old[0], new[1]]) == states
    assert task.states_shown("claims", old[:1]) == [set()]
