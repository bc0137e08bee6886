"""Stance on the public data sets: `python -m benchmarks.stance svm | nli | speed`."""

import csv
import random
import time
from dataclasses import replace

import click
import numpy as np
from scipy.special import softmax

import claimeval
from benchmarks import datasets
from claimeval.corpus import STANCES
from claimeval.models.catalog import load_model
from claimeval.reading.judges import nli
from claimeval.reading.judging import rejudge
from claimeval.reading.language import tidy
from claimeval.reading.networks.checkpoints import Checkpoint
from claimeval.reading.networks.runtime import load_network
from claimeval.reading.settings import TextSettings
from claimeval.validation.measures import measure

SIDES = {stance: side for side, stance in STANCES.items()}
PAIR_SETS = ("emergent", "llm-answers", "arabic-test", "arabic-dev")
TORCH_BATCH = 16


@click.group(help=__doc__)
def main():
    pass


@main.command()
@click.argument("name", default="snopes", type=click.Choice(datasets.TEXT_ONLY[:2]))
def svm(name):
    """`--model paper --stance svm` over the published folds. An abstention is a miss."""
    with claimeval.connect() as store:
        dataset, model, scores = datasets.load(store, name), load_model("paper"), []
        for known, scored in dataset.splits():
            started = time.perf_counter()
            corpus = rejudge(replace(dataset.corpus.without_labels(~known), last={}), "svm")
            seconds = time.perf_counter() - started
            labels = np.where(dataset.corpus.label[scored] == 1, "true", "false")
            measures = measure(labels, model.score(corpus).verdict[scored])
            scores.append(measures.macro_f1)
            click.echo(f"macro F1 {measures.macro_f1:.3f}, abstained {measures.abstentions}, {seconds:.1f} s")
    click.echo(f"{name}: mean macro F1 {np.mean(scores):.3f}")


@main.command("nli")
@click.argument("names", nargs=-1, type=click.Choice(PAIR_SETS))
@click.option("--sample", type=int, help="Judge only this many pairs of each set, drawn by seed.")
def entailment(names, sample):
    """What `--stance nli` makes of each given stance."""
    for name in names or ("emergent", "arabic-test"):
        pairs, given = stance_pairs(name, sample)
        sides = nli.entailment_sides(pairs)
        for stance, side in SIDES.items():
            counts = ", ".join(f"{np.sum(sides[given == side] == s)} {word}" for word, s in SIDES.items())
            click.echo(f"{name}, given {stance}: {counts}")
        right, sided = sides == given, given != 0
        decided = sided & (sides != 0)
        click.echo(
            f"{name}: the right side on {right[sided].mean():.3f} of {sided.sum():,} non-neutral pairs, "
            f"and on {right[decided].mean():.3f} of the {decided.sum():,} of them that it gave a side"
        )
        chances = nli.entailment_chances(
            [(tidy(claim), tidy(text)) for claim, text in pairs], model_for(name)
        )
        forced = nli.sides_of(chances, neutral_from=np.inf) == given
        click.echo(f"{name}: the right side on {forced[sided].mean():.3f} if it may not say neutral")


@main.command()
@click.argument("name", default="emergent", type=click.Choice(PAIR_SETS))
@click.option("--sample", default=200)
@click.option("--rounds", default=2, help="The two take turns, and each one's best round counts.")
def speed(name, sample, rounds):
    """Our runtime against 32-bit PyTorch on the CPU, with no cache. Needs the `nli` extra."""
    settings, model = TextSettings.load(model_runtime="onnx"), model_for(name)
    pairs, given = stance_pairs(name, sample)
    inputs = [(tidy(passage), tidy(claim)) for claim, passage in pairs]
    checkpoint, by_torch = Checkpoint.named(model), plain_torch(model, settings.model_threads)
    runners = {
        "ClaimEval": load_network(checkpoint, nli.MOST_TOKENS, settings).run,
        "PyTorch": by_torch,
        "PyTorch, sorted by length": lambda inputs: sorted_by_length(by_torch, inputs),
    }
    seconds, logits = {runner: [] for runner in runners}, {}
    for _ in range(rounds):
        for runner, run in runners.items():
            started = time.perf_counter()
            logits[runner] = run(inputs)[:, nli.label_columns(checkpoint)]
            seconds[runner].append(time.perf_counter() - started)
    sides = {runner: nli.sides_of(softmax(values, axis=1)) for runner, values in logits.items()}
    for runner in runners:
        click.echo(
            f"{runner}: {len(inputs) / min(seconds[runner]):.1f} pairs a second, "
            f"right on {(sides[runner] == given)[given != 0].mean():.3f} of non-neutral pairs, "
            f"as PyTorch on {(sides[runner] == sides['PyTorch']).mean():.3f} of all"
        )


def model_for(name):
    settings = TextSettings.load()
    return settings.multilingual_nli_model if name.startswith("arabic") else settings.nli_model


def plain_torch(name, threads):
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    if threads:
        torch.set_num_threads(threads)
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSequenceClassification.from_pretrained(name).float().eval()
    padding = {"padding": True, "truncation": True, "max_length": nli.MOST_TOKENS, "return_tensors": "pt"}

    @torch.inference_mode()
    def run(inputs):
        batches = (inputs[start : start + TORCH_BATCH] for start in range(0, len(inputs), TORCH_BATCH))
        return np.concatenate([model(**tokenizer(batch, **padding)).logits.numpy() for batch in batches])

    return run


def sorted_by_length(run, inputs):
    order = np.argsort([len("".join(pair)) for pair in inputs])
    return run([inputs[row] for row in order])[np.argsort(order)]


def stance_pairs(name, sample):
    """Claims with passages, and the side that the data set gives each."""
    if name.startswith("arabic"):
        rows = [row for row in _rows("arabic-stance/pairs.csv") if name == f"arabic-{row['split']}"]
    else:
        claims = {row["id"]: row["text"] for row in _rows(f"{name}/claims.csv")}
        rows = [row | {"claim": claims[row["claim_id"]]} for row in _rows(f"{name}/evidence.csv")]
    if sample:
        rows = random.Random(0).sample(rows, min(sample, len(rows)))
    return [(row["claim"], row["text"]) for row in rows], np.array([SIDES[row["stance"]] for row in rows])


def _rows(path):
    with (datasets.DATA / path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


if __name__ == "__main__":
    main()
