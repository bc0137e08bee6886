"""Weighs a few claims by what the last run stored, with the same arithmetic as that run."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, Corpus, Floats, Ints, Mask, Words
from claimeval.grounding.facts import Facts
from claimeval.grounding.infer import Inference, infer
from claimeval.models.account import Account, Outcome, outcome
from claimeval.models.default.features import count_features
from claimeval.models.default.model import default_program
from claimeval.models.default.newcomers import held_values
from claimeval.models.default.pulls import Pulls, Sites, copied_passages, emphasis, weigh_voices
from claimeval.models.default.signals import SIGNALS, Lexicons, claims_with_evidence_signals
from claimeval.models.default.voices import hear, passage_families
from claimeval.models.default.weighing import Weighing, class_chances, expected_truth, moved_to
from claimeval.models.verdicts import CLASSES
from claimeval.store.excerpts import Excerpt
from claimeval.store.store import Row

FORMULA = (
    "pull = voice * share * credibility * weight; log_odds = base + sources + signals; "
    "chance = {chance}; result = chance + rules"
)
_TWO_CLASSES = "1 / (1 + exp(-log_odds))"
_THREE_CLASSES = (
    "(exp(log_odds / 2) + exp(middle) / 2) / (exp(log_odds / 2) + exp(middle) + exp(-log_odds / 2))"
)


@dataclass(frozen=True)
class Recount:
    """An excerpt, with the last run's numbers for it."""

    excerpt: Excerpt
    corpus: Corpus
    details: Row
    threshold: float
    families: Ints
    signal_pulls: dict[str, Floats]
    middle: Floats
    shift: Floats
    """What the rules added to each claim's chance."""

    @classmethod
    def of_stored(cls, excerpt: Excerpt, corpus: Corpus, details: Row) -> Self:
        pulls = {name: excerpt.numbers(CLAIM, f"signal_{name}") for name in details["weighing"]["signals"]}
        middle = np.nan_to_num(excerpt.numbers(CLAIM, "signal_half_true"), nan=-np.inf)
        shift = excerpt.numbers(CLAIM, "score") - excerpt.numbers(CLAIM, "score_before_rules")
        moved = np.array([bool(rules) for rules in excerpt.column(CLAIM, "moved_by")])
        return cls(
            excerpt,
            corpus,
            details,
            details["threshold"],
            passage_families(corpus),
            {name: np.nan_to_num(values) for name, values in pulls.items()},
            middle,
            np.where(moved, shift, 0.0),
        )

    @classmethod
    def of_new(cls, excerpt: Excerpt, details: Row, threshold: float, lexicons: Lexicons | None) -> Self:
        corpus, weighing, claims = excerpt.corpus, Weighing(**details["weighing"]), len(excerpt.claims)
        corpus = replace(corpus, trust=held_values(excerpt.domains))
        families = passage_families(corpus)
        leans = lexicons.leans(count_features(corpus, families), claims) if lexicons else {}
        pulls, middle = weighing.signal_pulls(leans), weighing.middle(leans, claims)
        recount = cls(excerpt, corpus, details, threshold, families, pulls, middle, np.zeros(claims))
        return recount._within_groups() if any(excerpt.column(CLAIM, "group")) else recount

    def account(self, claim: int) -> Account:
        pulls, names, passages = self._pulls, self.corpus.keys(DOMAIN), self.excerpt.passages
        verdicts, why, chances = self._decided
        account = Account(self._outcome(verdicts[claim], chances[claim]), str(why[claim]))
        for row in np.flatnonzero(pulls.voices.claim == claim).tolist():
            speaker, passage = pulls.speaker[row], int(pulls.voices.passage[row])
            account.sources[int(pulls.voices.domain[row])] = {
                "pull": float(pulls.pull[row]) + 0.0,
                "voice": float(pulls.voices.amount[row]),
                "share": float(pulls.share[row]),
                "weight": float(pulls.weight[row]),
                "copy_of": None if speaker == row else names[pulls.voices.domain[speaker]],
                "backs_rival": None if passages[passage]["claim"] == claim else passage,
            }
        account.copies = self._copies
        account.signals = [
            {"name": name, "description": SIGNALS[name].description, "pull": float(values[claim]) + 0.0}
            for name, values in self.signal_pulls.items()
        ]
        if self._weighing.half_base is not None:
            account.classes = dict(zip(CLASSES, chances[claim].tolist(), strict=True))
        account.sum = self._sum(claim)
        return account

    def without(self, claim: int, domain: int) -> Outcome:
        """The other sources' weights, the signals and the rules' effect stay as they are."""
        corpus = replace(self.corpus, hidden=self.corpus.hidden | (self.corpus.evidence_domain == domain))
        verdicts, _, chances = replace(self, corpus=corpus)._decided
        return self._outcome(verdicts[claim], chances[claim])

    def rules(self, claim: int) -> list[Row]:
        rules = self.details["rules"]
        tie = [rule for rule in rules if "chance(" in rule["rule"].lower()]
        moving = [rules[position] for position in self.excerpt.claims[claim].get("moved_by") or ()]
        on_sources = [rule for rule in rules if rule["on_sources"] and not rule["built_in"]]
        shift = float(self.shift[claim]) if len(moving) == 1 else None
        return [
            {"rule": rule["rule"], "comment": rule["comment"], "pull": shift if rule in moving else None}
            for rule in [*on_sources, *tie, *moving]
        ]

    def has_evidence_signals(self) -> bool:
        return any(SIGNALS[name].from_evidence for name in self.signal_pulls)

    @cached_property
    def _weighing(self) -> Weighing:
        return Weighing(**self.details["weighing"])

    @cached_property
    def _pulls(self) -> Pulls:
        excerpt = self.excerpt
        numbers = (excerpt.numbers(DOMAIN, name) for name in ("credibility", "weight_for", "weight_against"))
        credibility, weight_for, weight_against = numbers
        standing = np.array(excerpt.column(DOMAIN, "standing"))
        sites = Sites(credibility, weight_for, weight_against, standing, self._weighing.scale)
        apart = emphasis(self.corpus, excerpt.numbers(EVIDENCE, "credibility"), credibility)
        return weigh_voices(self.corpus, hear(self.corpus, self.families, apart), sites)

    @cached_property
    def _copies(self) -> dict[int, int]:
        copies, originals = copied_passages(self.corpus, self.families, self._pulls)
        return dict(zip(copies.tolist(), originals.tolist(), strict=True))

    @cached_property
    def _log_odds(self) -> Floats:
        return sum(self.signal_pulls.values(), self._weighing.base + self._pulls.total())

    @cached_property
    def _chance(self) -> Floats:
        return expected_truth(class_chances(self._log_odds, self.middle))

    @cached_property
    def _decided(self) -> tuple[Words, Words, Floats]:
        score = np.clip(self._chance + self.shift, 0, 1)
        chances = moved_to(class_chances(self._log_odds, self.middle), score)
        read = claims_with_evidence_signals(self.corpus, self._weighing.signals)
        return *self._weighing.decide(chances, self._pulls, read, self._ruled(), self.threshold), chances

    def _ruled(self) -> Mask:
        rules, moved_by = self.details["rules"], self.excerpt.column(CLAIM, "moved_by")
        return np.array([any(rules[at]["overrules"] for at in positions or ()) for positions in moved_by])

    def _outcome(self, verdict: str, chances: Floats) -> Outcome:
        score = expected_truth(chances[None])[0]
        return outcome(verdict, score, chances[2] if self._weighing.calibrated else None)

    def _sum(self, claim: int) -> Row:
        three = self._weighing.half_base is not None
        chance = float(self._chance[claim])
        return {
            "formula": FORMULA.format(chance=_THREE_CLASSES if three else _TWO_CLASSES),
            "base": self._weighing.base,
            "sources": float(self._pulls.total()[claim]),
            "signals": float(sum(values[claim] for values in self.signal_pulls.values())),
            "log_odds": float(self._log_odds[claim]),
            "middle": float(self.middle[claim]) if three else None,
            "chance": chance,
            "rules": float(self.shift[claim]),
            "result": chance + float(self.shift[claim]),
        }

    def _within_groups(self) -> Self:
        program = default_program()
        signals = {"Chance": Facts.by_row(self._chance)}
        settled = Inference(program, self.corpus, (), {})
        score = infer(program, self.corpus, signals, "newton", settled).score
        return replace(self, shift=score - self._chance)
