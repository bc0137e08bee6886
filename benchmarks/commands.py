"""Times commands, each as a whole process, on synthetic categories that are imported already.

Their scores are replaced. `benchmarks.synthetic` writes the files.
"""

import click

from claimeval.service.cli.output import print_table
from tests.process import run_claimeval

COMMANDS = (
    "evaluate {} --model paper",
    "evaluate {} --model vote",
    "evaluate {} --model default",
    "label {} c1 true",
    "evaluate {}",
    "explain {} c2",
    "next {}",
    "disputed {}",
    "export {} claims",
    "export {} domains",
    "history {}",
    "label {} c1 none",
    "list",
)


def timed(command, category):
    run = run_claimeval(*command.format(category).split())
    return f"{run.seconds:.1f} s, {run.peak_megabytes:,.0f} MB"


@click.command(help=__doc__)
@click.argument("categories", nargs=-1, required=True)
def main(categories):
    columns = [[timed(command, category) for command in COMMANDS] for category in categories]
    names = [command.replace(" {}", "") for command in COMMANDS]
    print_table(["command", *categories], zip(names, *columns, strict=True))


if __name__ == "__main__":
    main()
