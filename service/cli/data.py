"""Commands that bring data in and out, and change it by hand."""

from dataclasses import asdict
from itertools import islice
from typing import Any

import click

from claimeval import progress
from claimeval.service.cli.changes import print_report
from claimeval.service.cli.group import main, open_store
from claimeval.service.cli.options import json_option
from claimeval.service.cli.output import print_json, print_table, printable, shortened

FILE = click.Path(exists=True, dir_okay=False)


@main.command("import")
@click.argument("category")
@click.option("--claims", type=FILE, help="Columns: text; optionally id, label, speaker, date, group.")
@click.option("--evidence", type=FILE, help="Columns: claim_id, url; optionally id, text, stance and more.")
@click.option("--ratings", type=FILE, help="Columns: domain, and one of numbers from 0 to 1.")
@click.option("--ranks", type=FILE, help="A popularity list as rank,domain, plain or zipped.")
@click.option("--replace", is_flag=True, help="Also remove what the given files no longer have.")
@click.option("--dry-run", is_flag=True, help="Report what would change, and change nothing.")
@click.option("--encoding", help="The files' text encoding, such as cp1256.")
@click.option("--dates", type=click.Choice(["day-first", "month-first"]), help="How to read 01/02/2024.")
@json_option
def import_command(category: str, as_json: bool, **options: Any) -> None:
    """Add or update claims and evidence from CSV, TSV, JSON Lines or xlsx."""
    from claimeval.pipeline.importing import import_files

    report = import_files(open_store(), category, **options)
    if as_json:
        print_json(asdict(report))
    else:
        print_report(report, [kind for kind in ("claims", "evidence", "ratings", "ranks") if options[kind]])
    if options["dry_run"]:
        progress.note("This was a dry run: nothing was changed.")


@main.command()
@click.argument("category")
@click.argument("what", type=click.Choice(["claims", "domains", "pages", "evidence"]))
@click.option(
    "--format", "file_format", type=click.Choice(["csv", "jsonl"]), default="csv", show_default=True
)
def export(category: str, what: str, file_format: str) -> None:
    """Print a category's data with its scores, as UTF-8."""
    from claimeval.pipeline.exporting import export_lines

    lines = export_lines(open_store(), category, what, file_format)
    while block := "".join(islice(lines, 1_000)):
        click.echo(block.encode(), nl=False)


@main.command("list")
@json_option
def list_command(as_json: bool) -> None:
    """Show the categories."""
    from claimeval.pipeline.exporting import list_categories

    categories = list_categories(open_store())
    columns = ["name", "claims", "labelled", "evidence", "pages", "domains", "model"]
    if as_json:
        print_json(categories)
    elif categories:
        print_table([*columns, "state"], ([*map(row.get, columns), _state(row)] for row in categories))
    else:
        progress.note("There are no categories yet. `claimeval import` makes one.")


@main.command()
@click.argument("category")
@click.argument("claim_id")
@click.argument("value", type=click.Choice(["true", "false", "half-true", "none"], case_sensitive=False))
def label(category: str, claim_id: str, value: str) -> None:
    """Say whether a claim is true. The label is its verdict from then on."""
    from claimeval.pipeline.editing import label_claim

    claim = label_claim(open_store(), category, claim_id, value)
    _print_setting(claim["id"], claim["label"], claim["previous"])


@main.command()
@click.argument("category")
@click.argument("domain")
@click.argument("value", type=click.Choice(["trust", "distrust", "ignore", "none"], case_sensitive=False))
def source(category: str, domain: str, value: str) -> None:
    """Hold a source's credibility at 1 or 0, or leave the source out."""
    from claimeval.pipeline.editing import set_source

    result = set_source(open_store(), category, domain, None if value == "none" else value)
    _print_setting(result["name"], result["trust"], result["previous"])


@main.command("history")
@click.argument("category")
@click.option("--claim", "claim_id", metavar="ID", help="Only this claim and its passages.")
@click.option("--source", "domain", metavar="DOMAIN", help="Only this source.")
@click.option("--limit", type=int, default=100, show_default=True)
@json_option
def history_command(category: str, as_json: bool, **options: Any) -> None:
    """Show the labels, source settings and corrections that were made, newest first."""
    from claimeval.pipeline.editing import history

    changes = history(open_store(), category, **options)
    columns = ["at", "by", "key", "evidence", "field", "old", "new"]
    if as_json:
        print_json(changes)
    else:
        print_table(columns, ([shortened(change[name]) for name in columns] for change in changes))


@main.command()
@click.argument("category")
@click.option("--claim", metavar="ID", help="Remove only this claim, with its passages.")
@click.option("--evidence", metavar="ID", help="Remove only this passage.")
@click.option("--yes", is_flag=True, help="Do not ask.")
def drop(category: str, claim: str | None, evidence: str | None, yes: bool) -> None:
    """Remove a category with its labels and history, or one claim or passage."""
    from claimeval.pipeline.dropping import drop_category, drop_claim, drop_evidence
    from claimeval.store.categories import read_category

    if claim is not None and evidence is not None:
        raise click.UsageError("Give --claim or --evidence, not both.")
    store = open_store()
    read_category(store, category)
    part = "all" if claim is None and evidence is None else repr(claim or evidence or "")
    if not yes:
        question = f"Remove {part} of {category} for good? (--yes skips this)"
        click.confirm(printable(question), abort=True, err=True)
    if claim is not None:
        print_report(drop_claim(store, category, claim))
    elif evidence is not None:
        print_report(drop_evidence(store, category, evidence))
    else:
        print_report(drop_category(store, category))


def _print_setting(name: str, value: str | None, previous: str | None) -> None:
    was = "unchanged" if value == previous else f"was {previous or 'none'}"
    click.echo(printable(f"{name}: {value or 'none'} ({was})"))


def _state(category: dict[str, Any]) -> str:
    if category["unfinished"] or category["writing"]:
        return f"unfinished {category['unfinished'] or 'evaluation'}"
    return "stale" if category["stale"] else "current"
