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
from tests.faults.rig import Rig, open_tripwire
from tests.faults.tasks import JOBS, TASKS, Setting
from tests.loopback import Web

PAGE_SECONDS = 0.05


def plan(names: list[str], faults: dict[str, int], seed: int) -> dict[str, list[str]]:
    """The faults that each task meets. The tasks take turns under each kind of fault."""
    draw, trials = random.Random(seed), {name: [] for name in names}
    for fault, count in sorted(faults.items()):
        fit = [name for name in names if fault != "worker" or TASKS[name] in JOBS]
        for name in islice(cycle(draw.sample(fit, len(fit))), count):
            trials[name].append(fault)
    return {name: draw.sample(met, len(met)) for name, met in trials.items() if met}


def run(folder: Path, trials: dict[str, list[str]], claims: int, seed: int, disk: Path | None) -> Rig:
    with Web(PAGE_SECONDS) as web, open_tripwire() as tripwire:
        os.environ.update(web.environment, CLAIMEVAL_SEARXNG_PER_MINUTE="10000")
        rig = Rig(tripwire, seed, disk)
        for name, faults in trials.items():
            (folder / name).mkdir()
            task = TASKS[name](Setting(f"fault-{name}", folder / name, web, claims))
            rig.learn(task)
            for fault in faults:
                known = len(rig.problems)
                click.echo(f"{name}, {rig.trial(task, fault)}")
                for problem in rig.problems[known:]:
                    click.echo(f"   PROBLEM {problem}")
            rig.clear(task)
    return rig


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--command", default=225, help="How many times to kill a command.")
@click.option("--worker", default=60, help="How many times to kill a worker.")
@click.option("--neo4j", default=10, help="How many times to kill Neo4j.")
@click.option("--disk", default=5, help="How many times to leave Neo4j no room.")
@click.option(
    "--small-disk",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A mount of 500 MB or so, to be filled. Without it, a limit on file size makes Neo4j's writes fail.",
)
@click.option("--claims", default=10, type=click.IntRange(2))
@click.option("--task", "names", multiple=True, type=click.Choice(TASKS), help="Only this task.")
@click.option("--seed", default=0)
def main(small_disk, claims, names, seed, **faults):
    if small_disk and not small_disk.is_mount():
        raise click.UsageError(f"{small_disk} is not a mount point, so filling it would harm other programs.")
    with tempfile.TemporaryDirectory(dir=small_disk) as folder:
        for name in list(os.environ):
            if name.startswith(("NEO4J_", "CLAIMEVAL_")) and name != "CLAIMEVAL_CACHE":
                del os.environ[name]
        own = {"HOME": folder, "CONFIG": f"{folder}/config.toml", "BOLT_PORT": "0", "BROWSER_PORT": "0"}
        os.environ.update({f"CLAIMEVAL_{name}": value for name, value in own.items()})
        # Neo4j starts often and works little, which suits the quick compiler.
        os.environ["JAVA_TOOL_OPTIONS"] = "-XX:TieredStopAtLevel=1"
        try:
            rig = run(Path(folder), plan(list(names or TASKS), faults, seed), claims, seed, small_disk)
        finally:
            claimeval.stop_database()
    for name, count in sorted(rig.counts.items()):
        click.echo(f"{name}: {count:,}")
    click.echo(f"problems: {len(rig.problems)}")
    raise SystemExit(bool(rig.problems))


if __name__ == "__main__":
    main()
