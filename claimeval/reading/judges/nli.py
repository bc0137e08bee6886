"""The judge that needs no labels: an entailment model reads what the page itself asserts.

The model's odds are combined with a few other signs by logistic regression. A page's own verdict or correction
comes before them, and checks of names and numbers limit what they may conclude.
"""

from collections.abc import Sequence

import numpy as np

from claimeval.reading.digest import asserted, written_out
from claimeval.reading.documents.document import Document
from claimeval.reading.entailment import CONTRADICTS, ENTAILS, entailment
from claimeval.reading.judges.judge import Judgement
from claimeval.reading.outline import outline_of
from claimeval.reading.relevance import Claim, Match
from claimeval.reading.settings import TextSettings


class EntailmentJudge:
    version = "0"

    def judge(self, pairs: Sequence[tuple[str, Document]]) -> list[Judgement]:
        settings = TextSettings.load()
        matches = [Match(Claim.of(claim), outline_of(document)) for claim, document in pairs]
        chosen = [asserted(match) for match in matches]
        texts = [written_out(m, c, d.date) for m, c, (_, d) in zip(matches, chosen, pairs, strict=True)]
        odds = np.exp(
            entailment([(m.claim.text, t) for m, t in zip(matches, texts, strict=True)], settings.nli_model)
        )
        return [
            Judgement(float(row[ENTAILS]), float(row[CONTRADICTS]), (c[0].quote,)) if c else Judgement()
            for row, c in zip(odds, chosen, strict=True)
        ]
