"""The commands `verify` and `mcp`."""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

import claimeval
from claimeval.errors import InputError
from claimeval.service.cli.group import main
from claimeval.service.cli.options import RequestCommand, json_option
from claimeval.service.cli.output import print_json, printable

if TYPE_CHECKING:
    from claimeval.pipeline import requests
    from claimeval.pipeline.verifying.batch import BatchResult
    from claimeval.pipeline.verifying.report import CheckedClaim, Quote, Verification

FAILED_ON_VERDICT = 3
"""The exit code of `--fail-on`. Errors give 1, and a wrong command line gives 2."""
SHOWN_QUOTES = 3
BATCH_SUFFIXES = (".jsonl", ".ndjson")
_file = click.Path(dir_okay=False, path_type=Path)


@main.command(cls=RequestCommand, kind="verification")
@click.argument("file", type=click.Path(allow_dash=True, path_type=Path))
@click.argument("more_paths", metavar="", nargs=-1, type=Path)
@click.option(
    "--against", "paths", metavar="PATH", multiple=True, type=Path, help="Files or folders of sources."
)
@click.option("--category", help="Store the text, its claims and their evidence here, and go by its records.")
@click.option(
    "--fail-on",
    multiple=True,
    type=click.Choice(["false", "conflicting", "insufficient", "half-true"]),
    help=f"Exit with {FAILED_ON_VERDICT} if a claim gets this verdict. Repeat it for several.",
)
@click.option("--html", type=_file, help="Also save the marked text as one HTML file.")
@click.option("--output", type=_file, help="Write a batch's results to this file, and resume from it.")
@json_option
def verify(
    file: Path,
    more_paths: tuple[Path, ...],
    paths: tuple[Path, ...],
    request: "requests.Verification",
    category: str | None,
    fail_on: tuple[str, ...],
    html: Path | None,
    output: Path | None,
    as_json: bool,
) -> None:
    """Find the claims in FILE, and check each against sources. `-` reads standard input.

    Without --against, the configured providers are searched. Without --category, nothing is stored and no
    database is started. A FILE that ends in .jsonl is a batch, with a text and its sources on each line.
    """
    is_batch = file.suffix.lower() in BATCH_SUFFIXES
    if more_paths and len(paths) != 1:
        # Their order would be lost, and it tells which source [2] means.
        raise click.UsageError("Give one FILE. List its sources after one --against, or give each its own.")
    if html if is_batch else output:
        raise click.UsageError("--html is for one text, and --output is for a batch.")
    against = [*paths, *more_paths] or None
    if html:
        from claimeval.pipeline.verifying.sources import check_output

        check_output(html, [file, *paths, *more_paths])
    results: Sequence[Verification]
    if is_batch:
        results = claimeval.verify_batch(file, against, output=output, category=category, **request.options())
        _print_batch(results, as_json)
    else:
        result = claimeval.verify(_text(file), against, category=category, **request.options())
        results = [result]
        if html:
            from claimeval.service.marked_text import marked_file

            html.write_text(marked_file(result), encoding="utf-8")
        print_json(result) if as_json else click.echo(printable("\n".join(_lines(result))))
    if failed := sum("error" in result for result in results):
        raise click.ClickException(f"{failed:,} of {len(results):,} texts could not be checked.")
    if any(result["summary"].get(verdict) for result in results for verdict in fail_on):
        sys.exit(FAILED_ON_VERDICT)


@main.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
def mcp(folders: tuple[Path, ...]) -> None:
    """Serve verify, check, explain and sources' records to an agent, by MCP over stdio.

    The agent can read the files in FOLDERS, and no others.
    """
    if not find_spec("mcp"):
        raise click.ClickException("This needs the extra `mcp`: pip install 'claimeval-graph[mcp]'")
    from claimeval.service.mcp_server import serve

    serve(folders)


def _text(file: Path) -> str | Path:
    from claimeval.reading.documents import MAX_TEXT_BYTES, plain_text
    from claimeval.reading.documents.document import UnreadableError

    if " " in str(file) and not file.suffix.strip(".").isalnum() and not os.path.exists(file):  # noqa: PTH110
        raise InputError(
            "`verify` takes a file, or - for standard input. For one claim, use `claimeval check`."
        )
    if str(file) != "-":
        return file
    try:
        return plain_text(sys.stdin.buffer.read(MAX_TEXT_BYTES + 1))
    except UnreadableError as error:
        raise InputError(f"Standard input cannot be read: {error}.") from None


def _lines(result: "Verification") -> Iterator[str]:
    for claim in result["claims"]:
        yield from _claim_lines(claim)
        yield ""
    yield from (f"Not read: {unread['source']} ({unread['reason']})." for unread in result["unread"])
    yield _counted(result["summary"])
    if result["document"]:
        yield f"Stored in {result['category']} as the document {result['document']}."


def _claim_lines(claim: "CheckedClaim") -> Iterator[str]:
    said = ", ".join(filter(None, [claim.get("speaker"), claim.get("place")]))
    yield f"{claim['verdict'].upper()}: {claim['text']}" + (f" ({said})" if said else "")
    yield f"  {claim['reason']}"
    yield from (_quote_line(quote["stance"], quote) for quote in claim["quotes"][:SHOWN_QUOTES])
    if claim["nearest"]:
        yield _quote_line("nearest", claim["nearest"])
    for citation in claim["citations"]:
        named = f" ({citation['source']})" if citation["source"] != citation["mark"] else ""
        yield f"  citation {citation['mark']}{named}: {citation['status']}"


def _quote_line(role: str, quote: "Quote") -> str:
    where = ", ".join(filter(None, [quote["source"], quote["place"]]))
    return f'  {role}: "{" ".join(quote["text"].split())}" ({where})'


def _counted(summary: Mapping[str, int]) -> str:
    if not (total := sum(summary.values())):
        return "No claims were found."
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in summary.items())
    return f"{total:,} claim{'s' * (total > 1)}: {counts}."


def _print_batch(results: Sequence["BatchResult"], as_json: bool) -> None:
    totals: Counter[str] = Counter()
    for result in results:
        totals.update(result.get("summary", {}))
        if as_json:
            click.echo(json.dumps(result, ensure_ascii=False))
        else:
            click.echo(printable(f"{result['id']}: {result.get('error') or _counted(result['summary'])}"))
    if not as_json:
        click.echo(f"In all: {_counted(totals)}")
