"""The paper's classifier, Arabic, and the models' runtime: `python -m benchmarks.stance --help`."""

import time
from dataclasses import replace

import click
import numpy as np
from sklearn.preprocessing import normalize

import claimeval
from benchmarks import datasets
from benchmarks.reading import SIDES, rows_of, stance_figures
from claimeval.models.catalog import load_model
from claimeval.reading.assertions.cues import QUESTION
from claimeval.reading.judging import rejudge
from claimeval.reading.networks.checkpoints import Checkpoint
from claimeval.reading.networks.runtime import Network, load_network, onnx_forward
from claimeval.reading.settings import TextSettings
from claimeval.reading.stance import Passage, predict
from claimeval.validation.measures import measure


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
            measures = measure(labels, model.fit(corpus).verdict[scored])
            scores.append(measures["macro_f1"])
            click.echo(
                f"macro F1 {measures['macro_f1']:.3f}, abstained {measures['abstentions']}, {seconds:.1f} s"
            )
    click.echo(f"{name}: mean macro F1 {np.mean(scores):.3f}")


@main.command()
@click.option("--split", default="test", type=click.Choice(["dev", "test"]), help="Develop on dev alone.")
def arabic(split):
    """What `--stance nli` makes of Arabic headlines. A question gets no stance, though the set gives one."""
    rows = [row for row in rows_of("arabic-stance/pairs.csv") if row["split"] == split]
    found = np.array([each.side for each in predict([Passage(row["claim"], row["text"]) for row in rows])])
    given = np.array([SIDES[row["stance"]] for row in rows])
    asks = np.array([any(QUESTION.search(row[name]) for name in ("claim", "text")) for row in rows])
    click.echo(stance_figures(given, found))
    for name, sided in {
        "pairs with a side": given != 0,
        "those with no question": (given != 0) & ~asks,
    }.items():
        click.echo(f"Right side on {np.mean(found[sided] == given[sided]):.3f} of {name} ({sided.sum()})")


@main.command()
@click.option("--sample", default=300)
def runtime(sample):
    """Our 8-bit conversion of the embedding model against its published ONNX files, on one thread."""
    settings, texts = (
        TextSettings.load(model_runtime="onnx", model_threads=1),
        rows_of("averitec/evidence.csv"),
    )
    ours = load_network(Checkpoint.named(settings.embedding_model), 256, settings)
    published = Checkpoint.named("Xenova/all-MiniLM-L6-v2")
    networks = {
        name: Network(ours.tokenizer, onnx_forward(published.require(f"onnx/{name}"), settings), 384)
        for name in ("model.onnx", "model_quantized.onnx")
    }
    vectors = []
    for name, network in (networks | {"ours": ours}).items():
        started = time.process_time()
        vectors.append(normalize(network.run([row["text"] for row in texts[:sample]])))
        rate, cosine = sample / (time.process_time() - started), (vectors[0] * vectors[-1]).sum(axis=1).mean()
        click.echo(f"{name}: {rate:.0f} texts a second, mean cosine with 32 bits {cosine:.4f}")


if __name__ == "__main__":
    main()
