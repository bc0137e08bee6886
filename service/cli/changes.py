"""Prints what an import or a drop changed."""

from collections.abc import Collection
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from claimeval import progress
from claimeval.service.cli.output import print_table, shortened

if TYPE_CHECKING:
    from claimeval.store.report import Difference, Report

SHOWN_CHANGES = 20


def print_report(report: "Report", given: Collection[str] = ()) -> None:
    """`given` has the kinds of file that were imported, which are listed even with no rows."""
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


def _print_differences(title: str, sides: list[str], differences: list["Difference"]) -> None:
    if differences:
        click.echo(f"\n{title}")
        rows = ([d.kind, d.id, d.field, shortened(d.stored), shortened(d.given)] for d in differences)
        print_table(["kind", "id", "field", *sides], rows)


def note_undo(category: str, report: "Report") -> None:
    if report.action:
        progress.note(
            f"`claimeval undo {category} {report.action}` brings back what was replaced or removed."
        )
