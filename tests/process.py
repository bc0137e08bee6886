"""Times a whole process and reads its peak memory."""

import subprocess
import sys
import tempfile
from dataclasses import dataclass


@dataclass(frozen=True)
class Finished:
    seconds: float
    peak_megabytes: float
    output: str


# A child's peak includes what it inherits at the fork, so a small process in between starts the command.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[2:])
with open(sys.argv[1], "w") as report:
    print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=report)
sys.exit(status)
"""


def run_process(command) -> Finished:
    with tempfile.NamedTemporaryFile("r") as report:
        launch = [sys.executable, "-c", _LAUNCHER, report.name, *map(str, command)]
        done = subprocess.run(launch, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        seconds, peak = map(float, report.read().split())
    return Finished(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), done.stdout)


def run_claimeval(*arguments) -> Finished:
    return run_process([sys.executable, "-m", "claimeval", *arguments])
