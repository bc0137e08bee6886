"""Plots of a comparison, and results in the form of CLEF-2018."""

from typing import Literal

from apiflask import APIBlueprint
from flask import Response
from pydantic import Field

import claimeval
from claimeval.service.api.files import file_reply
from claimeval.service.api.shapes import Omittable, Query
from claimeval.service.context import current_store, slow_request
from claimeval.service.transfers import send_plot

blueprint = APIBlueprint("analyses", __name__)


class PlotPath(Query):
    id: str
    plot: Literal["accuracy", "calibration"]


class Debate(Query):
    debate: Omittable[str] = Field(None, description="Needed if the category has several.")


@blueprint.get("/jobs/<id>/plots/<plot>")
@blueprint.input(PlotPath, location="path")
@blueprint.doc(responses=file_reply("image/png"))
def draw_plot(id: str, plot: str, path_data: PlotPath) -> Response:
    """Draw a finished comparison. The accuracy plot needs one that was made with `curve`."""
    return send_plot(id, plot)


@blueprint.get("/categories/<category>/clef-results")
@blueprint.input(Debate, location="query")
@blueprint.doc(responses=file_reply("text/plain"))
def export_clef_results(category: str, query_data: Debate) -> Response:
    """Export a debate's verdicts as an official CLEF-2018 results file."""
    with slow_request():
        results = claimeval.clef_results(current_store(), category, query_data.debate)
    return Response(results, mimetype="text/plain")
