"""Fits and scores the regression that tells framed statements from asserted ones.

The examples in `framing.jsonl` are fictional and model-labelled. Each has a claim, a page that asserts it,
and mostly one that only frames it. They were written in separate batches, and each batch is scored with
weights that are fitted to the others.
"""

import json
import random
import re
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from claimeval.reading.assertions.outline import Outline, Role, outline_of
from claimeval.reading.assertions.relevance import Claim, Match
from claimeval.reading.judges.nli import framing
from claimeval.reading.judges.nli.digest import in_context
from claimeval.reading.networks.entailment import hidden_states
from claimeval.reading.settings import TextSettings
from claimeval.reading.stance import Passage, document_of

INVERSE_PENALTY = 0.003
PLAIN_BATCHES = {9, 11, 13, 14, 16, 17, 18}
"""Their asserting pages also give a sentence as its own claim. Otherwise, exact words would look framed."""


class Example(NamedTuple):
    claim: str
    page: Outline
    framed: bool
    batch: int

    @property
    def question(self):
        match = Match(Claim.of(self.claim), self.page)
        return framing.in_real_life(match.claim.text), in_context(match, match.statement or match.ranked[0])


@click.command(help=__doc__)
@click.option("--write", is_flag=True, help="Store the weights that are fitted to all batches.")
def main(write):
    examples, settings, rows = list(read_examples()), TextSettings.load(), []
    questions = [example.question for example in examples]
    framed, batches = np.array([(example.framed, example.batch) for example in examples]).T
    regression = make_pipeline(StandardScaler(), LogisticRegression(C=INVERSE_PENALTY, max_iter=1000))
    odds = np.zeros(len(examples))
    for model in (settings.nli_model, settings.second_nli_model):
        states = hidden_states(questions, model)
        odds += cross_val_predict(
            regression, states, framed, groups=batches, cv=LeaveOneGroupOut(), method="decision_function"
        )
        scaler, fitted = regression.fit(states, framed)
        weights = fitted.coef_[0] / scaler.scale_
        row = np.round([fitted.intercept_[0] - weights @ scaler.mean_, *weights], 4).tolist()
        rows.append(f"  {json.dumps(model)}: {json.dumps(row)}")
    found, lost = (odds[framed == side] > 0 for side in (1, 0))
    click.echo(f"Framed statements that the two models find: {found.mean():.1%} of {len(found):,}")
    click.echo(f"Asserted ones that they take for framed: {lost.mean():.1%} of {len(lost):,}")
    if write:
        Path(framing.__file__).with_suffix(".json").write_text("{\n" + ",\n".join(rows) + "\n}\n")


def read_examples():
    chance = random.Random(0)
    for line in Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines():
        given = json.loads(line)
        pages = {
            side: outline_of(document_of(Passage(given["claim"], given[side])))
            for side in ("asserted", "framed")
            if side in given
        }
        for side, page in pages.items():
            yield Example(given["claim"], page, side == "framed", given["batch"])
        plain = list(filter(is_plain, pages["asserted"].sentences))
        if plain and given["batch"] in PLAIN_BATCHES:
            yield Example(chance.sample(plain, 1)[0].text, pages["asserted"], False, given["batch"])


def is_plain(sentence):
    own = sentence.block.kind == "paragraph" and sentence.role == Role.ASSERTED
    return own and 40 < len(sentence.text) < 200 and not re.search('["“”]', sentence.text)


if __name__ == "__main__":
    main()
