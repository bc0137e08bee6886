"""The commands `gather` and `check`."""

from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

import claimeval
from claimeval.service.cli.explanation import print_explanation
from claimeval.service.cli.group import main, open_store
from claimeval.service.cli.options import json_option, stance_option
from claimeval.service.cli.output import print_json, print_table, printable

if TYPE_CHECKING:
    from claimeval.pipeline.gather import Gathering

SHOWN_PROBLEMS = 20
SHOWN_REASONS = 5

_SEARCH_OPTIONS = [
    click.option(
        "--search",
        metavar="PROVIDER",
        multiple=True,
        help="documents, searxng, serper, serpapi-google, serpapi-bing or wikipedia. Repeat it for several.",
    ),
    click.option("--query", metavar="TEMPLATE", help="What to search for, as in '{claim} healthy food'."),
    click.option(
        "--before", metavar="DATE", help="Leave out pages dated from this day on; `claim` for its own."
    ),
    click.option("--exclude", metavar="SITE", multiple=True, help="A site to leave out, or `fact-checkers`."),
    click.option(
        "--language", metavar="CODE", help="The claims' language, where they are too short to tell."
    ),
    click.option("--snippets/--pages", default=None, help="Keep each engine's snippets and fetch no page."),
    click.option(
        "--translate/--no-translate", default=None, help="Search in English, through LibreTranslate."
    ),
    click.option("--documents", metavar="FOLDER", help="Search this folder of HTML, text and PDF files."),
    click.option("--refresh", is_flag=True, help="Search again. Passages that you corrected are kept."),
    json_option,
]


def _search_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_SEARCH_OPTIONS):
        command = option(command)
    return command


@main.command()
@click.argument("category")
@click.option("--claim", "claim_ids", metavar="ID", multiple=True, help="Only this claim.")
@_search_options
def gather(category: str, as_json: bool, **options: Any) -> None:
    """Search for the claims of CATEGORY, read the pages and keep their passages.

    The category remembers the options from --search to --translate; the value `none` clears one. Run it
    again to resume, and to retry the searches that failed.
    """
    gathering = claimeval.gather(open_store(), category, **_arguments(**options))
    if as_json:
        print_json(asdict(gathering))
    else:
        _print_gathering(gathering)
    if gathering.failed == gathering.searched > 0:
        raise click.ClickException("Every search failed.")


@main.command()
@click.argument("text")
@click.option("--category", default="checks", show_default=True, help="Whose sources' records to go by.")
@stance_option
@_search_options
def check(text: str, as_json: bool, **options: Any) -> None:
    """Add the claim TEXT, gather evidence, evaluate, and explain the verdict."""
    from claimeval.gathering.outcomes import ANSWERED

    explanation = claimeval.check(open_store(), text, **_arguments(**options))
    (print_json if as_json else print_explanation)(explanation)
    if explanation["verdict"] == "insufficient" and explanation["search_status"] not in ANSWERED:
        raise click.ClickException(printable(f"The search did not finish. {explanation['search_detail']}"))


def _arguments(documents: str | None, **options: Any) -> dict[str, Any]:
    from claimeval.gathering.settings import WebSettings

    if documents:
        options["search"] = (*options["search"], "documents")
    given = {name: value for name, value in options.items() if value != ()}
    return given | {"settings": WebSettings.load(documents=documents)}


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
