"""A few claims, repeated once for each source that is left out, so that one solve answers all what-ifs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from claimeval.corpus import CLAIM, EVIDENCE, Ints, Reader
from claimeval.models.default.repeats import Repeats
from claimeval.models.default.votes import Inputs


def without_each(inputs: Inputs, domains: Sequence[int]) -> Inputs:
    """Copy n of the claims and passages lacks the nth source, or for -1 lacks nothing.

    The copies share sources, pages and ids. So only rules that keep claims apart can take several at once.
    """
    corpus, groups, repeats, copies = inputs.corpus, inputs.groups, inputs.repeats, len(domains)

    def same(record: Any, *names: str) -> dict[str, Any]:
        return {name: np.tile(getattr(record, name), copies) for name in names}

    def apart(numbers: Ints, count: int) -> Ints:
        return np.where(numbers < 0, -1, numbers + count * np.arange(copies)[:, None]).ravel()

    claims = corpus.count(CLAIM)
    repeated = replace(
        corpus,
        reader=_Repeated(corpus.reader, copies),
        evidence_claim=apart(corpus.evidence_claim, claims),
        hidden=(corpus.hidden | (corpus.evidence_domain == np.array(domains)[:, None])).ravel(),
        **same(corpus, "label", "evidence_page", "side", "strength"),
    )
    return Inputs(
        repeated,
        replace(groups, question=apart(groups.question, claims), **same(groups, "competes", "value_class")),
        Repeats(apart(repeats.first, claims), **same(repeats, "sign")),
        apart(inputs.families, corpus.count(EVIDENCE)),
    )


@dataclass(frozen=True)
class _Repeated:
    reader: Reader
    copies: int

    def column(self, kind: str, name: str) -> Sequence[Any]:
        values = self.reader.column(kind, name)
        return [*values] * self.copies if kind in (CLAIM, EVIDENCE) else values

    def fitted(self, name: str) -> bytes | None:
        return self.reader.fitted(name)
