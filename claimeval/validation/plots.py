"""Plots, drawn without a display. A file's suffix gives its format."""

import math
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from claimeval.corpus import Floats
from claimeval.errors import InputError
from claimeval.validation.measures import Bin, CategoryResults, Compared

PANELS_IN_A_ROW = 3
LEAST_CLAIMS_IN_A_POINT = 20
_PANEL_INCHES = 4.2
_MARKERS = "os^vDPX"


def accuracy_plot(comparison: Compared) -> Figure:
    """Accuracy against evidence per claim, for a comparison made with `curve`: the paper's Figure 2."""
    figure = Figure(layout="constrained")
    for axes, category in _panels(figure, comparison):
        for name, style in _styles(comparison):
            curve = category["results"][name]["curve"]
            amounts = [point["evidence"] for point in curve]
            axes.plot(amounts, [point["accuracy"] for point in curve], **style)
        axes.set_xscale("log", base=2)
        axes.set_xticks(amounts, map(str, amounts))
        axes.set(xlabel="Passages for each claim, at most", ylabel="Accuracy")
    return figure


def calibration_plot(comparison: Compared) -> Figure:
    """How often claims were true, against the probability that they were given."""
    figure = Figure(layout="constrained")
    for axes, category in _panels(figure, comparison):
        axes.axline((0, 0), (1, 1), color="grey", linestyle=":")
        for name, style in _styles(comparison):
            if bins := category["results"][name]["calibration"]:
                axes.plot(*np.transpose(_steady_points(bins)), **style)
        if lacking := [name for name, result in category["results"].items() if not result["calibration"]]:
            caption = fill(f"No probabilities from {', '.join(lacking)}", width=45)
            axes.text(0.02, 0.98, _literal(caption), fontsize="small", verticalalignment="top")
        axes.set(xlabel="Probability given", ylabel="Share that is true", xlim=(0, 1), ylim=(-0.02, 1.02))
    return figure


def save_plots(comparison: Compared, folder: str | Path) -> list[Path]:
    """Write accuracy.png and calibration.png, and return their paths."""
    results = (result for category in comparison["categories"] for result in category["results"].values())
    if not all(result["curve"] for result in results):
        raise InputError("This comparison has no curves to plot. Make it with curve=True.")
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    plots = {folder / "accuracy.png": accuracy_plot, folder / "calibration.png": calibration_plot}
    for path, plot in plots.items():
        _save(plot(comparison), path)
    return list(plots)


def bar_chart(
    path: str | Path, names: Sequence[str], values: Sequence[float], *, title: str, axis: str
) -> None:
    """Horizontal bars, the first at the top."""
    figure = Figure(figsize=(7, 1.5 + 0.22 * len(names)), layout="constrained")
    axes = figure.subplots()
    axes.barh(range(len(names)), values)
    axes.set_yticks(range(len(names)), map(_literal, names))
    axes.set(title=_literal(title), xlabel=axis, ylim=(len(names) - 0.4, -0.6))
    _save(figure, Path(path))


def _steady_points(bins: Sequence[Bin]) -> list[Floats]:
    """Neighbouring bins joined until each has enough claims; a bin of two would swing from 0 to 1."""
    runs: list[list[Bin]] = [[]]
    left = sum(part["claims"] for part in bins)
    for part in bins:
        if min(left, sum(earlier["claims"] for earlier in runs[-1])) >= LEAST_CLAIMS_IN_A_POINT:
            runs.append([])
        runs[-1].append(part)
        left -= part["claims"]
    return [
        np.average([(p["probability"], p["observed"]) for p in run], 0, [p["claims"] for p in run])
        for run in runs
    ]


def _panels(figure: Figure, comparison: Compared) -> Iterator[tuple[Axes, CategoryResults]]:
    """A panel for each category, with one legend beside them."""
    categories = comparison["categories"]
    columns = min(len(categories), PANELS_IN_A_ROW)
    rows = math.ceil(len(categories) / columns)
    figure.set_size_inches(_PANEL_INCHES * columns + 2.4, _PANEL_INCHES * rows)
    lines = [Line2D([], [], **style) for _, style in _styles(comparison)]
    figure.legend(lines, map(_literal, comparison["models"]), loc="outside right upper", frameon=False)
    for number, category in enumerate(categories, 1):
        axes = figure.add_subplot(rows, columns, number)
        axes.set_title(_literal(f"{category['category']} ({category['claims']:,} labels)"))
        axes.grid(alpha=0.25)
        yield axes, category


def _styles(comparison: Compared) -> Iterator[tuple[str, dict[str, Any]]]:
    for (number, name), marker in zip(enumerate(comparison["models"]), cycle(_MARKERS), strict=False):
        yield name, {"color": f"C{number}", "marker": marker, "markersize": 4, "linewidth": 1.3}


def _literal(text: str) -> str:
    """Matplotlib reads what stands between dollar signs as a formula."""
    return text.replace("$", r"\$")


def _save(figure: Figure, path: Path) -> None:
    if path.suffix[1:].lower() not in FigureCanvasBase.get_supported_filetypes():
        raise InputError(f"The suffix of {path} names no picture format. Use .png, .svg or .pdf.")
    figure.savefig(path, dpi=130)
