"""Kills commands, workers and Neo4j, and fills the disk, at seeded points of the work. Needs Linux.

It runs a Neo4j of its own in a temporary folder, and exits with 1 if any check fails.
"""

import os
import random
import tempfile
from itertools import cycle, islice
from pathlib import Path

import click

import claimeval
from benchmarks.fault_tasks import Task, make_tasks
from benchmarks.fault_trials import Rig, open_tripwire
from tests.loopback import Web

PAGE_SECONDS = 0.2
"""Slow pages make a gathering store its claims in several goes."""


def plan(tasks: dict[str, Task], faults: dict[str, int], seed: int) -> list[tuple[str, str]]:
    """Pairs of a task and a fault. The tasks take turns under each fault."""
    trials = []
    for fault, count in faults.items():
        names = [name for name, task in tasks.items() if fault != "worker" or task.jobs]
        trials += [(name, fault) for name in islice(cycle(names), count)]
    random.Random(seed).shuffle(trials)
    return trials


def run(folder: Path, faults: dict[str, int], claims: int, seed: int, disk: Path | None) -> Rig:
    with Web(PAGE_SECONDS) as web, open_tripwire() as tripwire:
        os.environ.update(web.environment)
        rig, tasks = Rig(tripwire, seed, disk), make_tasks(folder, web, claims)
        for task in tasks.values():
            rig.learn(task)
        for number, (name, fault) in enumerate(plan(tasks, faults, seed), start=1):
            known = len(rig.problems)
            click.echo(f"{number}. {name}, {rig.trial(tasks[name], fault)}")
            for problem in rig.problems[known:]:
                click.echo(f"   PROBLEM {problem}")
    return rig


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--command", default=35, help="How many times to kill a command.")
@click.option("--worker", default=10, help="How many times to kill a worker.")
@click.option("--neo4j", default=10, help="How many times to kill Neo4j.")
@click.option("--disk", default=5, help="How many times to leave Neo4j no room.")
@click.option(
    "--small-disk",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A mount of 500 MB or so, to be filled. Without it, a limit on file size makes Neo4j's writes fail.",
)
@click.option("--claims", default=100, type=click.IntRange(2))
@click.option("--seed", default=0)
def main(small_disk, claims, seed, **faults):
    if small_disk and not small_disk.is_mount():
        raise click.UsageError(f"{small_disk} is not a mount point, so filling it would harm other programs.")
    with tempfile.TemporaryDirectory(dir=small_disk) as folder:
        for name in list(os.environ):
            if name.startswith(("NEO4J_", "CLAIMEVAL_")) and name != "CLAIMEVAL_CACHE":
                del os.environ[name]
        own = {"HOME": folder, "CONFIG": f"{folder}/config.toml", "BOLT_PORT": "0", "BROWSER_PORT": "0"}
        os.environ.update({f"CLAIMEVAL_{name}": value for name, value in own.items()})
        try:
            rig = run(Path(folder), dict(sorted(faults.items())), claims, seed, small_disk)
        finally:
            claimeval.stop_database()
    for name, count in sorted(rig.counts.items()):
        click.echo(f"{name}: {count:,}")
    click.echo(f"problems: {len(rig.problems)}")
    raise SystemExit(bool(rig.problems))


if __name__ == "__main__":
    main()
