"""Commands that import, export and list data."""

from collections.abc import Collection, Iterator
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

import claimeval
from claimeval import progress
from claimeval.service.choices import FORMS, read_choices
from claimeval.service.cli.group import main, open_store
from claimeval.service.cli.options import author_option, json_option
from claimeval.service.cli.output import print_json, print_table, shortened

if TYPE_CHECKING:
    from claimeval.files.columns import FileReport
    from claimeval.pipeline.browsing import Category
    from claimeval.store.report import Difference, Report

SHOWN_CHANGES = 20
FILE = click.Path(exists=True, dir_okay=False)


def _choices_option(option: str, argument: str, help: str) -> Any:
    def read(_context: click.Context, _parameter: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
        return read_choices(option, texts)

    return click.option(
        f"--{option}", argument, multiple=True, callback=read, metavar=FORMS[option], help=help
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
@_choices_option("column", "columns", "Take a column, as in claims.label=Rating.")
@_choices_option("scale", "scale", "What a rating means, as in 'Mostly True=half-true'.")
@_choices_option("sheet", "sheets", "The sheet to read, as in claims=March.")
@click.option("--encoding", help="The files' text encoding, such as cp1256.")
@click.option("--dates", type=click.Choice(["day-first", "month-first"]), help="How to read 01/02/2024.")
@click.option("--invert-ratings", is_flag=True, help="A higher rating means a less credible source.")
@click.option("--reword", is_flag=True, help="Accept a wholly new text under the id of a labelled claim.")
@click.option("--restore-dropped", is_flag=True, help="Also import rows that you have dropped.")
@author_option
@json_option
def import_command(category: str, as_json: bool, **options: Any) -> None:
    """Add or update claims and evidence from CSV, TSV, JSON, JSON Lines or xlsx."""
    report = claimeval.import_files(open_store(), category, **options)
    if as_json:
        print_json(asdict(report))
    else:
        for file in report.files:
            progress.note("\n".join(_reading(file)))
        print_report(category, report, [file.kind for file in report.files])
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
    output = output or "-"
    lines = claimeval.export_lines(
        open_store(), category, what, file_format, output != "-" if bom is None else bom
    )
    with click.open_file(output, "wb", lazy=output != "-") as file:
        file.write(b"")  # a category with no rows still gets its file
        while block := "".join(islice(lines, 1_000)):
            file.write(block.encode())
        file.flush()


@main.command("list")
@json_option
def list_command(as_json: bool) -> None:
    """Show the categories."""
    categories = claimeval.list_categories(open_store())
    columns = ["name", "claims", "labelled", "evidence", "pages", "domains", "model"]
    if as_json:
        print_json(categories)
    elif categories:
        print_table([*columns, "state"], ([*map(row.get, columns), _state(row)] for row in categories))
    else:
        progress.note("There are no categories yet. `claimeval import` makes one.")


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


def _state(category: "Category") -> str:
    if category["unfinished"] or category["writing"]:
        return f"unfinished {category['unfinished'] or 'evaluation'}"
    return "stale" if category["stale"] else "current"


def print_report(category: str, report: "Report", given: Collection[str] = ()) -> None:
    """Print what an import or a drop changed.

    `given` has the kinds of file that were imported, which are listed even with no rows.
    """
    for kind in ("claims", "evidence", "pages", "domains", "ratings", "ranks"):
        counts = [f"{count:,} {name}" for name, count in asdict(getattr(report, kind)).items() if count]
        if counts or kind in given:
            click.echo(f"{kind}: {', '.join(counts) or 'no rows'}")
    _print_differences("Changed:", ["from", "to"], report.changes[:SHOWN_CHANGES])
    if len(report.changes) > SHOWN_CHANGES:
        click.echo("and more.")
    _print_differences("Conflicts. These stay as you left them:", ["kept", "file"], report.conflicts)
    if report.unresolved:
        progress.note(
            f"The links of {report.unresolved:,} new pages hide who speaks, so each is a source of its own. "
            "`export pages` marks them as unresolved."
        )
    if report.kept_sources:
        progress.note(
            f"These sources have no pages left, and keep your setting: {', '.join(report.kept_sources)}"
        )
    if report.action:
        progress.note(
            f"`claimeval undo {category} {report.action}` brings back what was replaced or removed."
        )


def _print_differences(title: str, sides: list[str], differences: list["Difference"]) -> None:
    if differences:
        click.echo(f"\n{title}")
        rows = ([d.kind, d.id, d.field, shortened(d.stored), shortened(d.given)] for d in differences)
        print_table(["kind", "id", "field", *sides], rows)
