"""Plots of a comparison, and results in the form of CLEF-2018."""

from io import BytesIO
from typing import Literal

from apiflask import APIBlueprint
from flask import Response
from pydantic import Field

import claimeval
from claimeval.errors import StateError
from claimeval.service.api.files import file_reply
from claimeval.service.api.shapes import Omittable, Query
from claimeval.service.context import current_store, slow_request
from claimeval.workflows.jobs import get_job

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
    from claimeval.workflows.plots import accuracy_plot, calibration_plot

    job = get_job(current_store(), id)
    if (job["kind"], job["status"]) != ("comparison", "succeeded"):
        raise StateError("Only a comparison that has succeeded has plots.")
    if plot == "accuracy" and not job["options"].get("curve"):
        raise StateError("The accuracy plot needs a comparison that was made with `curve`.")
    draw, picture = accuracy_plot if plot == "accuracy" else calibration_plot, BytesIO()
    with slow_request():
        draw(job["result"]).savefig(picture, format="png")
    return Response(picture.getvalue(), mimetype="image/png")


@blueprint.get("/categories/<category>/clef-results")
@blueprint.input(Debate, location="query")
@blueprint.doc(responses=file_reply("text/plain"))
def export_clef_results(category: str, query_data: Debate) -> Response:
    """Export a debate's verdicts as an official CLEF-2018 results file."""
    with slow_request():
        return Response(
            claimeval.clef_results(current_store(), category, query_data.debate), mimetype="text/plain"
        )
