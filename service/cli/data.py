"""Commands that bring data in and out, and change it by hand."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from claimeval import progress
from claimeval.errors import StateError
from claimeval.service.cli.assess import print_label_effects
from claimeval.service.cli.changes import print_report
from claimeval.service.cli.group import main, open_store
from claimeval.service.cli.options import json_option
from claimeval.service.cli.output import print_json, print_table, printable, shortened

if TYPE_CHECKING:
    from claimeval.files.columns import FileReport
    from claimeval.store.history import Change
    from claimeval.store.report import Report

FILE = click.Path(exists=True, dir_okay=False)


def _name_author(context: click.Context, _option: click.Parameter, name: str | None) -> None:
    if name:
        from claimeval.store.history import authored_by

        context.with_resource(authored_by(name))


def _pairs(_context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    """A heading or a sheet's name may hold an equals sign, and so may a rating."""
    split = str.rpartition if option.name == "scale" else str.partition
    if wrong := [text for text in texts if "=" not in text]:
        raise click.BadParameter(f"{wrong[0]!r} should be {option.metavar}.")
    return {name.strip(): value for name, _, value in (split(text, "=") for text in texts)}


def _pairs_option(*names: str, metavar: str, help: str) -> Any:
    return click.option(*names, multiple=True, callback=_pairs, metavar=metavar, help=help)


author_option = click.option(
    "--author",
    envvar="CLAIMEVAL_AUTHOR",
    callback=_name_author,
    expose_value=False,
    help="Your name in the history. Default: CLAIMEVAL_AUTHOR, or your login name.",
)


@main.command("import")
@click.argument("category")
@click.option(
    "--claims", type=FILE, help="Columns: text; optionally id, label and more. Or ClaimReview JSON."
)
@click.option("--evidence", type=FILE, help="Columns: claim_id, url; optionally id, text, stance and more.")
@click.option("--assertions", type=FILE, help="Columns: source, object, value; optionally label.")
@click.option("--ratings", type=FILE, help="Columns: domain, and one of numbers from 0 to 1.")
@click.option("--ranks", type=FILE, help="A popularity list as rank,domain, plain or zipped.")
@click.option("--replace", is_flag=True, help="Also remove what the given files no longer have.")
@click.option("--dry-run", is_flag=True, help="Report what would change, and change nothing.")
@_pairs_option(
    "--column", "columns", metavar="FIELD=HEADING", help="Take a column, as in claims.label=Rating."
)
@_pairs_option("--scale", metavar="WORDS=LABEL", help="What a rating means, as in 'Mostly True=half-true'.")
@_pairs_option("--sheet", "sheets", metavar="KIND=NAME", help="The sheet to read, as in claims=March.")
@click.option("--encoding", help="The files' text encoding, such as cp1256.")
@click.option("--dates", type=click.Choice(["day-first", "month-first"]), help="How to read 01/02/2024.")
@click.option("--invert-ratings", is_flag=True, help="A higher rating means a less credible source.")
@click.option("--reword", is_flag=True, help="Accept a wholly new text under the id of a labelled claim.")
@click.option("--restore-dropped", is_flag=True, help="Also import rows that you have dropped.")
@author_option
@json_option
def import_command(category: str, as_json: bool, **options: Any) -> None:
    """Add or update claims and evidence from CSV, TSV, JSON, JSON Lines or xlsx."""
    from claimeval.pipeline.importing import import_files

    report = import_files(open_store(), category, **options)
    if as_json:
        print_json(asdict(report))
    else:
        for file in report.files:
            progress.note("\n".join(_reading(file)))
        print_report(report, [file.kind for file in report.files])
        _note_undo(category, report)
    if options["dry_run"]:
        progress.note("This was a dry run: nothing was changed.")


@main.command()
@click.argument("category")
@click.argument("what", type=click.Choice(["claims", "domains", "pages", "evidence", "answers"]))
@click.option(
    "--format", "file_format", type=click.Choice(["csv", "jsonl"]), default="csv", show_default=True
)
@click.option("--output", "-o", type=click.Path(dir_okay=False), help="Write to this file, ready for Excel.")
@click.option(
    "--bom/--no-bom", default=None, help="Start CSV with a byte order mark. Default: with --output."
)
def export(category: str, what: str, file_format: str, output: str | None, bom: bool | None) -> None:
    """Print a category's data with its scores, as UTF-8."""
    from claimeval.pipeline.exporting import export_lines

    output = output or "-"
    lines = export_lines(open_store(), category, what, file_format, output != "-" if bom is None else bom)
    with click.open_file(output, "wb", lazy=output != "-") as file:
        file.write(b"")  # a category with no rows still gets its file
        while block := "".join(islice(lines, 1_000)):
            file.write(block.encode())
        file.flush()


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
@author_option
def label(category: str, claim_id: str, value: str) -> None:
    """Say whether a claim is true. The label is its verdict from then on."""
    from claimeval.pipeline.editing import label_claim

    claim = label_claim(open_store(), category, claim_id, value)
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
    from claimeval.pipeline.editing import confirm_label

    claim = confirm_label(open_store(), category, claim_id)
    click.echo(printable(f"{claim['id']}: {claim['label']} (confirmed)"))


@main.command()
@click.argument("category")
@click.argument("domain")
@click.argument("value", type=click.Choice(["trust", "distrust", "ignore", "none"], case_sensitive=False))
@author_option
def source(category: str, domain: str, value: str) -> None:
    """Hold a source's credibility at 1 or 0, or leave the source out."""
    from claimeval.pipeline.sources import set_source

    result = set_source(open_store(), category, domain, None if value == "none" else value)
    _print_setting(result["name"], result["trust"], result["previous"])


@main.command()
@click.argument("category")
@click.argument("source")
@click.argument("into")
@author_option
def merge(category: str, source: str, into: str) -> None:
    """Count SOURCE as the source INTO, now and in later imports."""
    from claimeval.pipeline.sources import merge_sources

    merged = merge_sources(open_store(), category, source, into)
    click.echo(printable(f"{merged['name']} now counts as {merged['into']}."))


@main.command()
@click.argument("category")
@click.argument("source")
@author_option
def part(category: str, source: str) -> None:
    """Make a merged source one of its own again."""
    from claimeval.pipeline.sources import part_source

    parted = part_source(open_store(), category, source)
    click.echo(printable(f"{parted['name']} no longer counts as {parted['from']}."))


@main.command("history")
@click.argument("category")
@click.option("--claim", "claim_id", metavar="ID", help="Only this claim and its passages.")
@click.option("--source", "domain", metavar="DOMAIN", help="Only this source.")
@click.option("--limit", type=int, default=100, show_default=True)
@json_option
def history_command(category: str, as_json: bool, **options: Any) -> None:
    """Show who changed what, newest first."""
    from claimeval.pipeline.history import history

    changes = history(open_store(), category, **options)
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
    from claimeval.pipeline.history import undo

    changes = undo(open_store(), category, id)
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
    from claimeval.pipeline.dropping import drop_category, drop_claim, drop_evidence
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
        report = drop_category(store, category)
    else:
        report = (drop_claim if evidence is None else drop_evidence)(store, category, one)
    print_report(report)
    _note_undo(category, report)


def _reading(file: "FileReport") -> Iterator[str]:
    """Which column was taken for which field, and how ratings were read."""
    taken = (
        name if heading == name else f"{name} from {heading!r}" for name, heading in file.columns.items()
    )
    sheet = f", sheet {file.sheet!r}," if file.sheet else ""
    yield f"Read {file.name}{sheet} as {file.kind}: {', '.join(taken)}."
    if file.unused:
        yield f"  Taken for no field: {', '.join(map(repr, file.unused))}."
    for label in ("true", "half-true", "false", "none", None):
        if words := [shortened(words) for words, meaning in file.scale.items() if meaning == label]:
            more = f" and {len(words) - 10:,} more" if len(words) > 10 else ""
            title = {"none": "no label", None: "unknown, so no label"}.get(label, label)
            yield f"  Read as {title}: {', '.join(map(repr, words[:10]))}{more}."


def _note_undo(category: str, report: "Report") -> None:
    if report.action:
        progress.note(
            f"`claimeval undo {category} {report.action}` brings back what was replaced or removed."
        )


def _print_changes(changes: list["Change"]) -> None:
    columns = ["at", "by", "key", "evidence", "field", "old", "new", "author", "subject", "id"]
    print_table(columns, ([shortened(dict(change)[name]) for name in columns] for change in changes))


def _print_setting(name: str, value: str | None, previous: str | None) -> None:
    was = "unchanged" if value == previous else f"was {previous or 'none'}"
    click.echo(printable(f"{name}: {value or 'none'} ({was})"))


def _state(category: dict[str, Any]) -> str:
    if category["unfinished"] or category["writing"]:
        return f"unfinished {category['unfinished'] or 'evaluation'}"
    return "stale" if category["stale"] else "current"
