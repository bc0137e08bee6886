"""What a verification learns of each claim, and the report that is made of it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict

from claimeval.corpus import STANCES
from claimeval.pipeline.verifying.sources import Source
from claimeval.reading.checkable import uncheckable
from claimeval.reading.claims import Sentence
from claimeval.reading.judges.judge import Passage, Prediction
from claimeval.reading.language import tokens

if TYPE_CHECKING:
    from claimeval.pipeline.explain import Explanation

VERDICTS = ("false", "half-true", "conflicting", "insufficient", "true")
"""From the worst to the best. A claim is half-true only by a label in a category."""
_STATUS_OF_VERDICT = {"true": "supported", "false": "contradicted"}


class FoundClaim(TypedDict):
    text: str
    """The claim, worded to stand alone."""
    start: int
    end: int
    """`start` and `end` are those of its sentence, which several claims may share."""
    speaker: NotRequired[str]
    place: NotRequired[str]
    """A time in a transcript, a page or a row."""


class Quote(TypedDict):
    text: str
    stance: str
    confidence: float | None
    source: str
    url: str | None
    place: str | None
    start: int | None
    end: int | None
    """`start` and `end` are offsets into a source that is plain text or Markdown."""


class CheckedCitation(TypedDict):
    mark: str
    source: str
    status: str
    """supported, partly-supported, contradicted, unsupported or unread."""
    start: int
    end: int


class CheckedClaim(FoundClaim):
    id: str | None
    """In the category, if there is one."""
    verdict: str
    reason: str
    quotes: list[Quote]
    nearest: Quote | None
    """Where no source takes a side: the closest passage."""
    citations: list[CheckedCitation]


class Unread(TypedDict):
    source: str
    reason: str


class Verification(TypedDict):
    verdict: str | None
    """The worst of the claims' verdicts; None for a text with no claims."""
    summary: dict[str, int]
    claims: list[CheckedClaim]
    citations: list[CheckedCitation]
    unread: list[Unread]
    text: str
    category: str | None
    document: str | None
    """The id of the `Document` node in the category."""


@dataclass
class Evidence:
    """A passage that was chosen for a claim."""

    source: Source
    passage: Passage
    place: str | None
    counts: bool = True
    """Whether it counts toward the verdict. A page that is read only to check a citation does not."""
    stance: str = "neutral"
    confidence: float | None = None
    deciding_words: str | None = None


@dataclass
class Case:
    """A claim while it is being checked. The steps of `verify` fill in its sources and its evidence."""

    text: str
    sentence: Sentence
    cited: dict[str, Source] = field(default_factory=dict)
    """By its mark, each source that the sentence cites."""
    sources: list[Source] = field(default_factory=list)
    """Those that decide its verdict."""
    search_failure: str | None = None
    evidence: list[Evidence] = field(default_factory=list)

    @property
    def read(self) -> list[Source]:
        return [source for source in self.sources if source.document]

    @property
    def deciding(self) -> list[Evidence]:
        return [evidence for evidence in self.evidence if evidence.counts]

    @property
    def found(self) -> FoundClaim:
        found = FoundClaim(text=self.text, start=self.sentence.start, end=self.sentence.end)
        if self.sentence.speaker:
            found["speaker"] = self.sentence.speaker
        if self.sentence.place:
            found["place"] = self.sentence.place
        return found


def set_stances(evidence: Sequence[Evidence], predictions: Sequence[Prediction]) -> None:
    for each, prediction in zip(evidence, predictions, strict=True):
        each.stance = STANCES[prediction.side]
        each.confidence, each.deciding_words = prediction.confidence, prediction.quote


def weigh_evidence(claims: Sequence[tuple[str, Sequence[Evidence]]]) -> "list[Explanation]":
    """The default model's explanation of each claim, by the passages that come with it."""
    if not claims:
        return []
    from claimeval.pipeline.weigh import weigh_unstored

    def row(each: Evidence) -> dict[str, Any]:
        source = {"url": each.source.url} if each.source.url else {"source": each.source.name}
        return source | {
            "text": each.passage.text,
            "stance": each.stance,
            "confidence": each.confidence or 1.0,
        }

    return weigh_unstored([{"text": text, "evidence": list(map(row, evidence))} for text, evidence in claims])


def checked_claim(case: Case, explanation: "Explanation", claim_id: str | None = None) -> CheckedClaim:
    verdict, reason, evidence = explanation["verdict"] or "insufficient", explanation["reason"], case.deciding
    quotes = _without_fragments([_quote(each) for each in evidence if each.stance != "neutral"])
    leading = "refutes" if verdict == "false" else "supports"
    quotes.sort(key=lambda quote: (quote["stance"] != leading, -(quote["confidence"] or 1)))
    if verdict == "insufficient" and not quotes:
        failure = case.search_failure and f"The search did not finish: {case.search_failure}."
        silent = "No source confirms or denies it." if evidence else "No source speaks of it."
        reason = uncheckable(case.text) or failure or silent
    nearest = _quote(evidence[0]) if evidence and not quotes else None
    return CheckedClaim(
        id=claim_id,
        **case.found,
        verdict=verdict,
        reason=reason,
        quotes=quotes,
        nearest=nearest,
        citations=[],
    )


def build_report(
    text: str, cases: Sequence[Case], claims: list[CheckedClaim], given: Sequence[Source]
) -> Verification:
    counts = Counter(claim["verdict"] for claim in claims)
    sources = [*given, *(source for case in cases for source in (*case.cited.values(), *case.sources))]
    problems = {source.name: source.problem for source in sources if source.problem}
    return Verification(
        verdict=min(counts, key=VERDICTS.index, default=None),
        summary={name: counts[name] for name in ("true", "false", "conflicting", "insufficient", *counts)},
        claims=claims,
        citations=_check_citations(cases, claims),
        unread=[Unread(source=name, reason=problem) for name, problem in problems.items()],
        text=text,
        category=None,
        document=None,
    )


def _without_fragments(quotes: list[Quote]) -> list[Quote]:
    """Leave out a quote, such as a heading, whose words are all in a longer one from the same source."""
    worded = [(quote["source"], quote["stance"], set(tokens(quote["text"]))) for quote in quotes]
    return [
        quote
        for quote, own in zip(quotes, worded, strict=True)
        if not any(own[:2] == other[:2] and own[2] < other[2] for other in worded)
    ]


def _quote(evidence: Evidence) -> Quote:
    source, text, place = evidence.source, evidence.passage.text, evidence.place
    if evidence.deciding_words and evidence.deciding_words in text:
        text = evidence.deciding_words
    start = end = None
    if source.text and (found := re.search(r"\s+".join(map(re.escape, text.split())), source.text)):
        text, (start, end) = found[0], found.span()
        line = source.text.count("\n", 0, start) + 1
        place = f"line {line}"
    return Quote(
        text=text,
        stance=evidence.stance,
        confidence=evidence.confidence,
        source=source.name,
        url=source.url,
        place=place,
        start=start,
        end=end,
    )


def _check_citations(cases: Sequence[Case], claims: list[CheckedClaim]) -> list[CheckedCitation]:
    """Weigh each claim by each cited source alone. Returns the citations' statuses for whole sentences."""
    cited = [
        (case, claim, *each) for case, claim in zip(cases, claims, strict=True) for each in case.cited.items()
    ]
    alone = [
        (case.text, [e for e in case.evidence if e.source.address == s.address]) for case, _, _, s in cited
    ]
    by_sentence: dict[tuple[int, str], list[CheckedCitation]] = {}
    for (_, claim, mark, source), explanation in zip(cited, weigh_evidence(alone), strict=True):
        verdict = explanation["verdict"] or "insufficient"
        status = _STATUS_OF_VERDICT.get(verdict, "unsupported") if source.document else "unread"
        checked = CheckedCitation(
            mark=mark, source=source.name, status=status, start=claim["start"], end=claim["end"]
        )
        claim["citations"].append(checked)
        by_sentence.setdefault((claim["start"], mark), []).append(checked)
    return [
        parts[0] | {"status": _joint_status({part["status"] for part in parts})}
        for parts in by_sentence.values()
    ]


def _joint_status(statuses: set[str]) -> str:
    if "contradicted" in statuses:
        return "contradicted"
    return statuses.pop() if len(statuses) == 1 else "partly-supported"
