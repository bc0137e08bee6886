"""The first line of an explanation: what decided a claim's verdict, in one or two sentences."""

from collections import Counter
from collections.abc import Mapping
from textwrap import shorten
from typing import TYPE_CHECKING

from claimeval.corpus import word
from claimeval.models.model import MAIN_SOURCES, Breakdown
from claimeval.models.verdicts import FALSE_BELOW, TRUE_ABOVE
from claimeval.reading.checkable import uncheckable
from claimeval.store.store import Row

if TYPE_CHECKING:
    from claimeval.pipeline.explain import Related, Source

Sides = Mapping[str, "list[Source]"]
"""By stance, hardest pull first."""

_OPPOSITE = {"true": "false", "false": "true", "half-true": "half-true"}


def reason(claim: Row, breakdown: Breakdown, sides: Sides, related: "list[Related]") -> str:
    if label := word(claim.get("label")):
        return f"You labelled this claim {label}.{_contradiction(label, related)}"
    if breakdown.outcome["verdict"] is None:
        return "This claim has not been evaluated yet."
    if cause := _by_other_claims(claim, breakdown, related):
        return cause
    if not breakdown.sources:
        if claim.get("search_status") not in (None, "found", "nothing-found"):
            return f"The search did not finish ({claim['search_status']}), so evidence may be missing."
        return (claim.get("text") and uncheckable(str(claim["text"]))) or "No usable passage takes a side."
    tally = f"{_count(len(sides['supports']), 'source')} for, {len(sides['refutes']):,} against."
    negation = next((other for other in related if other["relation"] == "negates"), None)
    pooled = f" What sources say of its negation, {_named(negation)}, counts here too." if negation else ""
    return f"{tally} {_by_sources(claim, breakdown, sides, related)}{_both_sides(claim, sides)}{pooled}"


def _by_other_claims(claim: Row, breakdown: Breakdown, related: "list[Related]") -> str | None:
    other, group = related[0] if related else None, f'Its group "{claim.get("group")}"'
    if breakdown.decided_by == "rules":
        rule = breakdown.rules[-1]
        return f"A rule decided: {rule['comment'] or rule['rule']}"
    if breakdown.decided_by == "rivals-only":
        return f"{group} has evidence only for its rivals."
    if other and breakdown.decided_by == "group":
        advice = (
            ""
            if claim.get("value") is not None
            else " If the group is only a topic, take the claim out of it."
        )
        stronger = "is true" if other["verdict"] == "true" else "has stronger sources"
        return (
            f"{group} decided: at most one claim of a group is true, and {_named(other)} {stronger}.{advice}"
        )
    if other and breakdown.decided_by == "repeat":
        return f"It {other['relation']} {_named(other)}, which is {other['verdict']}."
    return None


def _by_sources(claim: Row, breakdown: Breakdown, sides: Sides, related: "list[Related]") -> str:
    verdict, score = breakdown.outcome["verdict"], breakdown.outcome["score"] or 0
    ahead, behind = (sides["supports"], sides["refutes"])[:: 1 if score > 0.5 else -1]
    match breakdown.decided_by:
        case "no-say":
            return "None of them has a say: you distrust them, or their records are no better than chance."
        case "short-records" if good := [source for source in behind if source["standing"] == "good"]:
            return f"Sources with short records stand against {good[0]['domain']}{_record(good[0])}."
        case "short-records":
            return "Sources with short records stand against one with a long and good record."
        case "prior":
            return "The sources do not point the way that the labels on other claims do."
        case "signals":
            strongest = max(breakdown.signals, key=lambda signal: signal["pull"] * (score - 0.5))
            return f"A signal decided, and not the stances: {strongest['description'].lower()}"
        case "threshold" if not ahead and not behind and sides["neutral"]:
            return f"{sides['neutral'][0]['domain']} takes both sides."
        case "threshold":
            return _short_of_threshold(claim, breakdown, related)
    if verdict in ("conflicting", "insufficient"):
        tied = FALSE_BELOW <= score <= TRUE_ABOVE
        return "The score is a tie." if tied else "The model was not sure enough for a verdict."
    return _why_ahead(verdict, ahead, behind)


def _both_sides(claim: Row, sides: Sides) -> str:
    """Names a source that is counted on one side although it also takes the other."""
    for source in (*sides["supports"], *sides["refutes"])[:MAIN_SOURCES]:
        taken = {one["stance"] for one in source["passages"] if one["claim_id"] == claim.get("id")}
        if {"supports", "refutes"} <= taken:
            return f" {source['domain']} has passages on both sides, which partly cancel."
    return ""


def _why_ahead(verdict: str | None, ahead: "list[Source]", behind: "list[Source]") -> str:
    if verdict == "half-true":
        return "Claims with evidence like this were most often labelled half-true."
    if not ahead or not ahead[0]["pull"]:
        return "The sources' pulls do not show why: the model's other terms decided."
    if len(ahead) == 1 and not behind:
        return f"It rests on {ahead[0]['domain']}{_record(ahead[0])} alone."
    lead = f"{ahead[0]['domain']}{_record(ahead[0])} weighs most."
    return lead if len(ahead) > len(behind) else f"{lead} {_why_lighter(behind, ahead[0])}"


def _short_of_threshold(claim: Row, breakdown: Breakdown, related: "list[Related]") -> str:
    chances = breakdown.classes or {
        "true": breakdown.outcome["score"] or 0,
        "false": 1 - (breakdown.outcome["score"] or 0),
    }
    best, threshold = max(chances, key=chances.__getitem__), breakdown.threshold or 0
    rivals = [other for other in related if other["relation"] == "rival"]
    if rivals and any(source.passages for source in breakdown.sources.values()):
        return f'In its group "{claim.get("group")}", neither it nor {_named(rivals[0])} is far enough ahead.'
    if chances[best] >= threshold or chances[best] < 0.525:
        return (
            "The sides are too evenly matched."
            if breakdown.outcome["verdict"] == "conflicting"
            else "The evidence is too weak."
        )
    return f"It leans {best} at {chances[best]:.2f}, short of the threshold of {threshold:.2f}."


def _why_lighter(sources: "list[Source]", lead: "Source") -> str:
    def cause(source: "Source") -> tuple[str, str]:
        if source["copy_of"] or source["follows"]:
            return "copies another source", "copy another source"
        if source["pull"] is None:
            return "backs a rival claim", "back a rival claim"
        if not source["pull"]:
            return "has no say", "have no say"
        if source["voice"] is not None and abs(source["voice"]) <= 0.5:
            return "is weak or mixed", "are weak or mixed"
        if source["standing"] == "unproven":
            return "has little or no record", "have little or no record"
        if (source["credibility"] or 0) < (lead["credibility"] or 0):
            return "has a weaker record", "have weaker records"
        return "weighs less on this claim", "weigh less on this claim"

    causes = [f"{count:,} {words[count > 1]}" for words, count in Counter(map(cause, sources)).most_common()]
    return f"On the other side, {' and '.join(filter(None, [', '.join(causes[:-1]), causes[-1]]))}."


def _contradiction(label: str, related: "list[Related]") -> str:
    for other in related:
        expected = {"repeats": label, "negates": _OPPOSITE.get(label)}.get(other["relation"])
        if expected and other["verdict"] in _OPPOSITE and other["verdict"] != expected:
            return f" But it {other['relation']} {_named(other)}, which is {other['verdict']}."
    return ""


def _record(source: "Source") -> str:
    if source["trust"] == "trust":
        return " (which you trust)"
    if not source["labelled_claims"] or source["credibility"] is None:
        return ""
    return (
        f" (credibility {source['credibility']:.2f} on {_count(source['labelled_claims'], 'labelled claim')})"
    )


def _named(claim: "Related") -> str:
    return f'"{shorten(str(claim["text"] or claim["id"]), 80, placeholder=" ...")}"'


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
