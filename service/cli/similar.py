"""The command `similar`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

import claimeval
from claimeval.service.cli.group import main, open_store
from claimeval.service.cli.options import json_option
from claimeval.service.cli.output import print_json, printable

if TYPE_CHECKING:
    from claimeval.pipeline.similar import Match


@main.command()
@click.argument("category")
@click.argument("text")
@click.option("--limit", default=5, show_default=True, help="How many claims to list.")
@json_option
def similar(category: str, text: str, limit: int, as_json: bool) -> None:
    """List the claims of CATEGORY that are closest to TEXT in words and meaning, with their rulings."""
    matches = claimeval.similar_claims(open_store(), category, text, limit)
    if as_json:
        print_json(matches)
    elif matches:
        click.echo("\n".join(match_lines(matches)))
    else:
        click.echo("The category has no claim with a text.")


def match_lines(matches: Sequence["Match"]) -> list[str]:
    """The matches and their rulings, ready to print. There are no lines for no matches."""
    if not matches:
        return []
    heading = (
        "Similar claims" if any(match["close"] for match in matches) else "No claim is close. The nearest"
    )
    lines = [f"{heading} (one may say the opposite, so read it before you rely on its ruling):"]
    for match in matches:
        reviewed = [match["reviewer"], match["review_date"], match["review_url"]]
        about = ", ".join(map(str, filter(None, [_ruling(match), *reviewed])))
        lines += [f"  {match['id']} ({match['similarity']:.2f}): {match['text']}", f"    {about}"]
    return [printable(line.replace("\n", " ")) for line in lines]


def _ruling(match: "Match") -> str:
    if match["ruling"]:
        return f'ruled "{match["ruling"]}"'
    if match["label"]:
        return f"labelled {match['label']}"
    return f"no label; our verdict is {match['verdict']}" if match["verdict"] else "no ruling"
