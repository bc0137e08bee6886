"""Commands that change data by hand, and show and undo those changes."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

import claimeval
from claimeval.errors import StateError
from claimeval.service.cli.assess import print_label_effects
from claimeval.service.cli.data import print_report
from claimeval.service.cli.group import main, open_store
from claimeval.service.cli.options import author_option, json_option
from claimeval.service.cli.output import print_json, print_table, printable, shortened

if TYPE_CHECKING:
    from claimeval.store.history import Change


@main.command()
@click.argument("category")
@click.argument("claim_id")
@click.argument("value", type=click.Choice(["true", "false", "half-true", "none"], case_sensitive=False))
@author_option
def label(category: str, claim_id: str, value: str) -> None:
    """Say whether a claim is true. The label is its verdict from then on."""
    claim = claimeval.label_claim(open_store(), category, claim_id, value)
    _print_setting(claim["id"], claim["label"], claim["previous"])
    if claim["label"] not in (None, claim["previous"]):
        with suppress(StateError):  # an import is under way, and the label is set all the same
            print_label_effects(category, claim_id)


@main.command()
@click.argument("category")
@click.argument("claim_id")
@author_option
def confirm(category: str, claim_id: str) -> None:
    """Say that a disputed label is right, so that it leaves the list."""
    claim = claimeval.confirm_label(open_store(), category, claim_id)
    click.echo(printable(f"{claim['id']}: {claim['label']} (confirmed)"))


@main.command()
@click.argument("category")
@click.argument("domain")
@click.argument("value", type=click.Choice(["trust", "distrust", "ignore", "none"], case_sensitive=False))
@author_option
def source(category: str, domain: str, value: str) -> None:
    """Hold a source's credibility at 1 or 0, or leave the source out."""
    result = claimeval.set_source(open_store(), category, domain, None if value == "none" else value)
    _print_setting(result["name"], result["trust"], result["previous"])


@main.command()
@click.argument("category")
@click.argument("source")
@click.argument("into")
@author_option
def merge(category: str, source: str, into: str) -> None:
    """Count SOURCE as the source INTO, now and in later imports."""
    merged = claimeval.merge_sources(open_store(), category, source, into)
    click.echo(printable(f"{merged['name']} now counts as {merged['into']}."))


@main.command()
@click.argument("category")
@click.argument("source")
@author_option
def part(category: str, source: str) -> None:
    """Make a merged source one of its own again."""
    parted = claimeval.part_source(open_store(), category, source)
    click.echo(printable(f"{parted['name']} no longer counts as {parted['from']}."))


@main.command("history")
@click.argument("category")
@click.option("--claim", "claim_id", metavar="ID", help="Only this claim and its passages.")
@click.option("--source", "domain", metavar="DOMAIN", help="Only this source.")
@click.option("--limit", type=int, default=100, show_default=True)
@json_option
def history_command(category: str, as_json: bool, **options: Any) -> None:
    """Show who changed what, newest first."""
    changes = claimeval.history(open_store(), category, **options)
    if as_json:
        print_json(changes)
    else:
        _print_changes(changes)


@main.command("undo")
@click.argument("category")
@click.argument("id")
@author_option
def undo_command(category: str, id: str) -> None:
    """Reverse an entry of the history, or with the part of its ID before the dot, its whole action."""
    changes = claimeval.undo(open_store(), category, id)
    click.echo(printable(f"Undid {id}."))
    if changes:
        _print_changes(changes[:20])


@main.command()
@click.argument("category")
@click.option("--claim", metavar="ID", help="Remove only this claim, with its passages.")
@click.option("--evidence", metavar="ID", help="Remove only this passage.")
@click.option("--yes", is_flag=True, help="Do not ask.")
@author_option
def drop(category: str, claim: str | None, evidence: str | None, yes: bool) -> None:
    """Remove a category with its labels and history, or one claim or passage."""
    from claimeval.store.categories import read_category

    if claim is not None and evidence is not None:
        raise click.UsageError("Give --claim or --evidence, not both.")
    store = open_store()
    read_category(store, category)
    one = claim if evidence is None else evidence
    if not yes:
        what = f"all of {category} for good" if one is None else f"{one!r} from {category}"
        click.confirm(printable(f"Remove {what}? (--yes skips this)"), abort=True, err=True)
    if one is None:
        report = claimeval.drop_category(store, category)
    else:
        report = (claimeval.drop_claim if evidence is None else claimeval.drop_evidence)(store, category, one)
    print_report(category, report)


def _print_changes(changes: list["Change"]) -> None:
    columns = ["at", "by", "key", "evidence", "field", "old", "new", "author", "subject", "id"]
    print_table(columns, ([shortened(dict(change)[name]) for name in columns] for change in changes))


def _print_setting(name: str, value: str | None, previous: str | None) -> None:
    was = "unchanged" if value == previous else f"was {previous or 'none'}"
    click.echo(printable(f"{name}: {value or 'none'} ({was})"))
