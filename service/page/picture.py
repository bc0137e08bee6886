"""Lays out a claim's part of the graph in four columns: sources, pages, quotes and the claim."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from claimeval.pipeline.explain import Passage, Source

SOURCES = 10
QUOTES_PER_SOURCE = 3
HEADING_HEIGHT, QUOTE_HEIGHT, SOURCE_GAP = 28, 18, 12
SMALLEST_HEIGHT = 44
THINNEST, THICKEST = 1.0, 6.0
SIDES = ("supports", "neutral", "refutes")


@dataclass(frozen=True)
class Node:
    row: Mapping[str, Any]
    y: float
    children: Sequence["Node"] = ()
    thickness: float = THINNEST
    """For a source: how thick its quotes' lines to the claim are."""


@dataclass(frozen=True)
class Picture:
    sources: list[Node]
    height: float

    @property
    def claim_y(self) -> float:
        return (HEADING_HEIGHT + self.height) / 2


def lay_out(sources: Sequence[Source]) -> Picture:
    """Takes an explanation's sources, strongest first. Those for the claim go on top."""
    shown = [source for source in sources if source["passages"]][:SOURCES]
    shown.sort(key=lambda source: SIDES.index(source["stance"]))
    strongest = max((abs(source["pull"] or 0) for source in shown), default=0)
    nodes, top = [], HEADING_HEIGHT
    for source in shown:
        quotes = source["passages"][:QUOTES_PER_SOURCE]
        pages = _pages(quotes, top + SOURCE_GAP / 2)
        share = abs(source["pull"] or 0) / strongest if strongest else 0
        thickness = THINNEST + share * (THICKEST - THINNEST)
        nodes.append(Node(source, fmean(page.y for page in pages), pages, round(thickness, 1)))
        top += len(quotes) * QUOTE_HEIGHT + SOURCE_GAP
    return Picture(nodes, max(top, HEADING_HEIGHT + SMALLEST_HEIGHT))


def _pages(quotes: Sequence[Passage], top: float) -> list[Node]:
    pages = []
    for url, count in Counter(quote["url"] for quote in quotes).items():
        on_page = [quote for quote in quotes if quote["url"] == url]
        nodes = [Node(quote, top + (place + 0.5) * QUOTE_HEIGHT) for place, quote in enumerate(on_page)]
        pages.append(Node({"url": url}, fmean(node.y for node in nodes), nodes))
        top += count * QUOTE_HEIGHT
    return pages
