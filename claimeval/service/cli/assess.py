"""The commands `explain`, `next`, `disputed` and `threshold`."""

import textwrap
from collections.abc import Iterator
from typing import Any

import click

import claimeval
from claimeval.service.cli.group import main, open_store
from claimeval.service.cli.output import print_json, print_table, printable

Row = dict[str, Any]

SHOWN_SOURCES = 8
SHOWN_QUOTES = 2
QUOTE_CHARACTERS = 200
HEADINGS = {"supports": "For", "refutes": "Against", "neutral": "Neither"}

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@main.command()
@click.argument("category")
@click.argument("claim_id")
@json_option
def explain(category: str, claim_id: str, as_json: bool) -> None:
    """Show why a claim has its verdict."""
    (print_json if as_json else print_explanation)(claimeval.explain(open_store(), category, claim_id))


@main.command("next")
@click.argument("category")
@click.option("--limit", default=10, show_default=True, help="How many claims to list.")
@json_option
def next_to_label(category: str, limit: int, as_json: bool) -> None:
    """List the claims whose labels would teach the most."""
    rows = claimeval.next_to_label(open_store(), category, limit)
    _print_rows(
        rows, ["id", "verdict", "score", "gain", "text"], as_json, "No unlabelled claim has evidence."
    )


@main.command()
@click.argument("category")
@click.option("--limit", default=20, show_default=True, help="How many labels to list.")
@json_option
def disputed(category: str, limit: int, as_json: bool) -> None:
    """List your labels that the evidence disputes. It takes ten labels to tell."""
    rows = claimeval.disputed_labels(open_store(), category, limit)
    _print_rows(rows, ["id", "label", "held_out", "text"], as_json, "No label is disputed.")


@main.command()
@click.argument("category")
@click.argument("value", type=float, required=False)
@click.option("--reset", is_flag=True, help="Go back to the default.")
def threshold(category: str, value: float | None, reset: bool) -> None:
    """Show or set how sure the default model must be to give a verdict, from 0.5 to 1."""
    if reset and value is not None:
        raise click.UsageError("Give a value or --reset, not both.")
    store = open_store()
    if reset or value is not None:
        claimeval.set_threshold(store, category, value)
    current = claimeval.read_threshold(store, category)
    click.echo(f"Threshold: {current['threshold'] or 'the default'}.")
    if current["applied"] is not None:
        click.echo(f"The last evaluation used {current['applied']:.3g}.")


def print_explanation(explanation: Row) -> None:
    click.echo(printable("\n".join(_lines(explanation))))


def _print_rows(rows: list[Row], columns: list[str], as_json: bool, if_empty: str) -> None:
    if as_json:
        print_json(rows)
    elif rows:
        print_table(columns, ([row[column] for column in columns] for row in rows))
    else:
        click.echo(if_empty, err=True)


def _lines(claim: Row) -> Iterator[str]:
    yield _one_line(claim["text"])
    yield f"Verdict: {_outcome(claim)}. {claim['reason']}"
    if claim["classes"]:
        yield "Chances: " + ", ".join(f"{name} {chance:.3f}" for name, chance in claim["classes"].items())
    if claim["held_out"] is not None:
        yield f"Without your label, its chance of being true is {claim['held_out']:.3f}."
    if claim["search_status"] not in (None, "found"):
        yield _one_line(f"Search: {claim['search_status']}. {claim['search_detail'] or ''}")
    for stance, heading in HEADINGS.items():
        yield from _section(heading, list(_side(claim, stance)))
    signals = [
        f"{signal['pull']:+.3f}  {signal['name']}: {signal['description']}" for signal in claim["signals"]
    ]
    yield from _section("Signals", signals)
    yield from _section("Sum", list(_sum(claim["sum"])) if claim["sum"] else [])
    yield from _section("Rules", [f"{_pull(rule['pull'])}  {rule['rule']}" for rule in claim["rules"]])
    yield from _section(
        "Not read", [_one_line(f"{page['url']}: {page['reason']}") for page in claim["unread"]]
    )
    yield from _section("Notes", claim["notes"])


def _section(heading: str, lines: list[str]) -> list[str]:
    return ["", heading, *(f"  {line}" for line in lines)] if lines else []


def _side(claim: Row, stance: str) -> Iterator[str]:
    shown = [source for source in claim["sources"] if source["stance"] == stance][:SHOWN_SOURCES]
    for source in shown:
        yield f"{_pull(source['pull'])}  {source['domain']}{_credibility(source)}"
        yield from (f"        {line}" for line in _about(source))
    side = claim["sides"][stance]
    if others := side["sources"] - len(shown):
        yield f"{_pull(side['pull'] - sum(source['pull'] or 0 for source in shown))}  {others:,} more"


def _about(source: Row) -> Iterator[str]:
    if source["voice"] is not None:
        factors = ("voice", "share", "credibility", "weight")
        yield "= " + " * ".join(f"{name} {source[name]:.3f}" for name in factors)
    if source["note"]:
        yield source["note"]
    for passage in source["passages"][:SHOWN_QUOTES]:
        if words := passage["text"] or passage["title"]:
            yield f'"{textwrap.shorten(words, QUOTE_CHARACTERS, placeholder=" ...")}"'
        yield passage["url"]
    if source["without"]:
        yield f"Without it: {_outcome(source['without'])}."


def _credibility(source: Row) -> str:
    if source["credibility"] is None:
        return ""
    text = f", credibility {source['credibility']:.2f}"
    if source["credibility_low"] is None:
        return text
    interval = f"{source['credibility_low']:.2f} to {source['credibility_high']:.2f}"
    return f"{text} ({interval}; labelled claims: {source['labelled_claims']:,})"


def _sum(terms: Row) -> Iterator[str]:
    parts = ", ".join(f"{name} {terms[name]:+.3f}" for name in ("base", "sources", "signals"))
    yield f"{parts}: log-odds {terms['log_odds']:+.3f}"
    yield f"chance {terms['chance']:.3f}, rules {terms['rules']:+.3f}: score {terms['result']:.3f}"


def _outcome(outcome: Row) -> str:
    if outcome["probability"] is not None:
        prior = ", no more than a prior" if outcome["verdict"] == "insufficient" else ""
        return f"{outcome['verdict']} (probability {outcome['probability']:.3f}{prior})"
    if outcome["score"] is not None:
        return f"{outcome['verdict']} (score {outcome['score']:.3f}, not a probability)"
    return str(outcome["verdict"] or "none")


def _pull(pull: float | None) -> str:
    return " " * 6 if pull is None else f"{pull:+.3f}"


def _one_line(text: str | None) -> str:
    return " ".join((text or "").split())
