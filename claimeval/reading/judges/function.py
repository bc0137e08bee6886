"""A user's own function as a judge."""

from collections.abc import Callable, Mapping, Sequence
from numbers import Real

from claimeval import progress
from claimeval.errors import InputError
from claimeval.reading.documents.document import Document
from claimeval.reading.judges.judge import STANCES, Judgement

Function = Callable[[str, str], object]


class FunctionJudge:
    """The function takes a claim and a text. It returns a stance, or the chances of the stances by name."""

    version = ""

    def __init__(self, function: Function) -> None:
        self._function = function

    def judge(self, pairs: Sequence[tuple[str, Document]]) -> list[Judgement]:
        judgements = []
        for done, (claim, document) in enumerate(pairs, start=1):
            text = "\n".join(filter(None, [document.title, *(block.text for block in document.blocks)]))
            judgements.append(_judgement(self._function(claim, text), text))
            progress.advance("Judging stance", done, len(pairs))
        return judgements


def _judgement(answer: object, text: str) -> Judgement:
    given = {answer.strip().lower(): 1} if isinstance(answer, str) else answer
    if isinstance(given, Sequence) and len(given) == len(STANCES):
        given = dict(zip(STANCES, given, strict=True))
    if isinstance(given, Mapping) and given and given.keys() <= {*STANCES, "quotes"}:
        chances = [given.get(stance, 0) for stance in STANCES]
        if all(isinstance(chance, Real) and 0 <= float(chance) <= 1 for chance in chances):
            total = max(1, sum(chances))
            quotes = tuple(
                quote for quote in given.get("quotes", ()) if isinstance(quote, str) and quote in text
            )
            return Judgement(float(chances[0] / total), float(chances[1] / total), quotes)
    raise InputError(
        f"The stance function returned {answer!r:.80}. It should return 'supports', 'refutes' or 'neutral', "
        "or their chances from 0 to 1, as in {'supports': 0.8, 'refutes': 0.1}."
    )
