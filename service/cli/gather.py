"""The commands `gather` and `check`."""

import os
import sys
from collections import Counter
from typing import TYPE_CHECKING, cast

import click

from claimeval.errors import InputError
from claimeval.service.cli.explanation import print_explanation
from claimeval.service.cli.group import main, open_store
from claimeval.service.cli.options import RequestCommand, json_option
from claimeval.service.cli.output import print_json, print_table, printable

if TYPE_CHECKING:
    from claimeval.pipeline import requests
    from claimeval.pipeline.check import Checked
    from claimeval.pipeline.gather import Gathering

SHOWN_PROBLEMS = 20
SHOWN_REASONS = 5
MAX_INPUT_BYTES = 100_000

_documents_option = click.option(
    "--documents", metavar="FOLDER", help="Search this folder of your own files."
)


@main.command(cls=RequestCommand, kind="gathering")
@click.argument("category")
@_documents_option
@json_option
def gather(category: str, request: "requests.Gathering", documents: str | None, as_json: bool) -> None:
    """Search for the claims of CATEGORY, read the pages and keep their passages.

    The category remembers the options from --search to --translate; the value `none` clears one. Run it
    again to resume, and to retry the searches that failed.
    """
    from claimeval.pipeline.gather import Gathering

    result = request.run(open_store(), category, documents=documents)
    if as_json:
        print_json(result)
    else:
        _print_gathering(Gathering(**result))
    if cause := request.failure(result):
        raise click.ClickException(printable(cause))


def _claim(_context: click.Context, _parameter: click.Parameter, text: str) -> str:
    """The claim as typed, or from standard input. A file's name is never stored as a claim."""
    from claimeval.reading.documents import SUFFIXES, plain_text

    if text == "-":
        text = plain_text(sys.stdin.buffer.read(MAX_INPUT_BYTES)).strip()
        if "\n" in text:
            raise InputError(
                "`check` takes one claim, on one line. For a whole text, use `claimeval verify -`."
            )
    elif os.path.isfile(text) or (text.lower().endswith(SUFFIXES) and " " not in text):  # noqa: PTH113
        raise InputError(
            f"`check` takes a claim, not a file. For a file's claims, use `claimeval verify {text}`."
        )
    return text


@main.command(cls=RequestCommand, kind="check")
@click.argument("text", callback=_claim)
@click.option("--category", default="checks", show_default=True, help="Whose sources' records to go by.")
@_documents_option
@json_option
def check(category: str, request: "requests.Check", documents: str | None, as_json: bool) -> None:
    """Add the claim TEXT, gather evidence, evaluate, and explain the verdict.

    With - for TEXT, the claim is read from standard input.
    """
    checked = cast("Checked", request.run(open_store(), category, documents=documents))
    if as_json:
        print_json(checked)
    else:
        print_explanation(checked, similar=checked["similar"])
    if cause := request.failure(dict(checked)):
        raise click.ClickException(printable(cause))


def _print_gathering(gathering: "Gathering") -> None:
    statuses = ", ".join(f"{count:,} {status}" for status, count in sorted(gathering.statuses.items()))
    if gathering.searched:
        click.echo(f"Claims searched with {', '.join(gathering.providers)}: {statuses}.")
        removed = f", {gathering.removed:,} removed" if gathering.removed else ""
        click.echo(f"Passages: {gathering.added:,} added{removed}.")
        _print_unread(Counter(gathering.unread))
    else:
        click.echo("No claim needs a search.")
    if gathering.skipped:
        click.echo(f"Claims gathered earlier: {gathering.skipped:,}. --refresh searches for them again.")
    # Failures come before empty searches.
    shown = sorted(gathering.problems, key=lambda problem: problem["status"] == "nothing-found")
    if shown:
        print_table(["claim", "status", "why"], ([*problem.values()] for problem in shown[:SHOWN_PROBLEMS]))
    if len(shown) > SHOWN_PROBLEMS:
        click.echo(f"`claimeval export {gathering.category} claims` has every claim's status.")
    if gathering.failed:
        click.echo("The same command tries the failed claims again.")


def _print_unread(reasons: Counter[str]) -> None:
    if reasons:
        click.echo(f"Pages not read, whose snippets stand in: {reasons.total():,}.")
    for reason, count in reasons.most_common(SHOWN_REASONS):
        click.echo(printable(f"  {count:,}: {reason}"))
