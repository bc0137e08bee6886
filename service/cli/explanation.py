"""Prints why a claim has its verdict."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from claimeval.service.cli.output import printable
from claimeval.service.cli.similar import match_lines

if TYPE_CHECKING:
    from claimeval.models.model import Outcome, Sum
    from claimeval.pipeline.explain import Explanation, Source
    from claimeval.pipeline.similar import Match

SHOWN_SOURCES = 8
SHOWN_QUOTES = 2
QUOTE_CHARACTERS = 400
PRODUCT = "= voice {voice:.3f} * share {share:.3f} * credibility {credibility:.3f} * weight {weight:.3f}"
HEADINGS = {"supports": "For", "refutes": "Against", "neutral": "Neither"}
OTHER_SIDE = {
    "supports": "This passage is for the claim:",
    "refutes": "This passage is against the claim:",
    "neutral": "This passage takes no side:",
}


def print_explanation(
    explanation: Explanation, arithmetic: bool = False, similar: Sequence[Match] = ()
) -> None:
    """The verdict, its reason and the quotes. `arithmetic` adds every number behind the score."""
    click.echo(printable("\n".join(_lines(explanation, arithmetic, similar))))


def _lines(claim: Explanation, arithmetic: bool, similar: Sequence[Match]) -> Iterator[str]:
    yield _one_line(claim["text"])
    prior = ", no more than a prior" if claim["prior_only"] else ""
    yield f"Verdict: {_outcome(claim, prior)}. {claim['reason']}"
    if claim["classes"]:
        yield "Chances: " + ", ".join(f"{name} {chance:.3f}" for name, chance in claim["classes"].items())
    if claim["held_out"] is not None:
        yield f"Without your label, its chance of being true is {claim['held_out']:.3f}."
    if claim["search_status"] not in (None, "found"):
        yield _one_line(f"Search: {claim['search_status']}. {claim['search_detail'] or ''}")
    for stance, heading in HEADINGS.items():
        yield from _section(heading, list(_side(claim, stance, arithmetic)))
    related = [
        f"{r['relation']}: {_one_line(r['text'])} ({r['verdict'] or 'no verdict'})" for r in claim["related"]
    ]
    yield from _section("Related claims", related)
    if arithmetic:
        yield from _section(
            "Signals", [f"{_pull(s['pull'])}  {s['name']}: {s['description']}" for s in claim["signals"]]
        )
        yield from _section("Sum", list(_sum(claim["sum"])) if claim["sum"] else [])
        yield from _section("Rules", [f"{_pull(rule['pull'])}  {rule['rule']}" for rule in claim["rules"]])
    yield from _section(
        "Not read", [_one_line(f"{page['url']}: {page['reason']}") for page in claim["unread"]]
    )
    if similar:
        yield from ["", *match_lines(similar)]
    yield from _section(
        "Notes", [note for note in claim["notes"] if arithmetic or not note.startswith("A pull is")]
    )


def _section(heading: str, lines: list[str]) -> list[str]:
    return ["", heading, *(f"  {line}" for line in lines)] if lines else []


def _side(claim: Explanation, stance: str, arithmetic: bool) -> Iterator[str]:
    def heading(pull: float | None, text: str) -> str:
        return f"{_pull(pull)}  {text}" if arithmetic else text

    shown = [source for source in claim["sources"] if source["stance"] == stance][:SHOWN_SOURCES]
    for source in shown:
        yield heading(source["pull"], source["domain"] + _credibility(source))
        yield from (" " * (8 if arithmetic else 2) + line for line in _about(source, claim["id"], arithmetic))
    side = claim["sides"][stance]
    if others := side["sources"] - len(shown):
        yield heading(side["pull"] - sum(source["pull"] or 0 for source in shown), f"{others:,} more")


def _about(source: Source, claim_id: str | None, arithmetic: bool) -> Iterator[str]:
    if arithmetic and source["voice"] is not None:
        yield PRODUCT.format_map(source)
    if source["note"]:
        yield source["note"]
    for passage in source["passages"][:SHOWN_QUOTES]:
        if passage["claim_id"] == claim_id and passage["stance"] != source["stance"]:
            yield OTHER_SIDE[passage["stance"]]
        if words := passage["quote"] or passage["text"] or passage["title"]:
            yield f'"{textwrap.shorten(words, QUOTE_CHARACTERS, placeholder=" ...")}"'
        if passage["url"] != source["domain"]:
            yield passage["url"]
    if (more := source["passage_count"] - SHOWN_QUOTES) > 0:
        yield f"It has {more:,} more passage{'s' * (more > 1)}."
    if arithmetic and source["without"]:
        yield f"Without it: {_outcome(source['without'])}."


def _credibility(source: Source) -> str:
    if source["credibility"] is None:
        return ""
    text = f", credibility {source['credibility']:.2f}"
    if source["credibility_low"] is None:
        return text
    interval = f"{source['credibility_low']:.2f} to {source['credibility_high']:.2f}"
    return f"{text} ({interval}; labelled claims: {source['labelled_claims']:,})"


def _sum(terms: Sum) -> Iterator[str]:
    parts = ", ".join(f"{name} {terms[name]:+.3f}" for name in ("base", "sources", "signals"))
    yield f"{parts}: log-odds {terms['log_odds']:+.3f}"
    yield f"chance {terms['chance']:.3f}, rules {terms['rules']:+.3f}: score {terms['result']:.3f}"


def _outcome(outcome: Outcome, prior: str = "") -> str:
    if outcome["probability"] is not None:
        return f"{outcome['verdict']} (probability {outcome['probability']:.3f}{prior})"
    if outcome["score"] is not None:
        return f"{outcome['verdict']} (score {outcome['score']:.3f}, not a probability)"
    return str(outcome["verdict"] or "none")


def _pull(pull: float | None) -> str:
    return " " * 6 if pull is None else f"{pull:+.3f}"


def _one_line(text: str | None) -> str:
    return " ".join((text or "").split())
