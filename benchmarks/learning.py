"""Given weights, learned weights, and the maximum-likelihood weights that the paper suggests, out of fold."""

from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np

import claimeval
from benchmarks import datasets
from benchmarks.accuracy import report
from claimeval.corpus import Corpus, Scores
from claimeval.grounding.infer import infer
from claimeval.models.held_out import FOLDS, stratified_folds
from claimeval.models.rule_files import load_rules
from claimeval.models.rule_model import RuleModel
from claimeval.rules import Program
from claimeval.validation.learning import Learning

ROUNDS = 25


@dataclass(frozen=True)
class Perceptron:
    """The averaged perceptron by which PSL approximates the likelihood of the whole graph.

    A rule gains weight if it is broken more when a fold's labels are hidden than when they are held.
    Steps are relative, since the rules' losses differ by orders of magnitude.
    """

    program: Program

    def score(self, corpus: Corpus) -> Scores:
        given = np.array([rule.weight or 0 for rule in self.program.rules])
        folds, exponents = stratified_folds(corpus), [np.zeros(len(given))]
        for turn in range(ROUNDS):
            program = self.program.with_weights(given * np.exp(exponents[-1]))
            free = infer(program, corpus.without_labels(folds == turn % FOLDS)).losses
            held = infer(program, corpus).losses
            exponents.append(exponents[-1] + (free - held) / np.maximum(free + held, 1e-12))
        return RuleModel(self.program.with_weights(given * np.exp(np.mean(exponents, axis=0)))).fit(corpus)


@click.command(help=__doc__)
@click.option("--set", "sets", multiple=True, type=click.Choice(datasets.SETS), default=datasets.WITH_STANCES)
@click.option("--rules", default="paper", metavar="NAME|FILE", help="Rules that use no signals.")
@click.option("--data", type=click.Path(path_type=Path, exists=True), default=datasets.DATA)
def main(sets: tuple[str, ...], rules: str, data: Path) -> None:
    program = load_rules(rules)
    entrants = {"given": RuleModel(program), "learned": Learning(program), "perceptron": Perceptron(program)}
    with claimeval.connect() as store:
        for name in sets:
            report(datasets.load(store, name, data), "four-folds", entrants)


if __name__ == "__main__":
    main()
