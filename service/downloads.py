"""The files that both the API and the page hand out: exports and plots."""

from io import BytesIO
from tempfile import TemporaryFile

from flask import Response, send_file

import claimeval
from claimeval.errors import StateError
from claimeval.service.context import current_store, slow_request
from claimeval.service.jobs.lifecycle import get_job

MEDIA_TYPES = {"csv": "text/csv", "jsonl": "application/x-ndjson"}
PLOT_DOTS_PER_INCH = 170


def send_export(category: str, what: str, file_format: str) -> Response:
    """It is written out first, so that a failure is an error and not a file cut short."""
    with slow_request():
        lines = claimeval.export_lines(current_store(), category, what, file_format)
        file = TemporaryFile()  # noqa: SIM115 (the response closes it)
        file.writelines(map(str.encode, lines))
    size = file.tell()
    file.seek(0)
    name = f"{category}-{what}.{file_format}"
    response = send_file(file, MEDIA_TYPES[file_format], as_attachment=True, download_name=name)
    response.content_length = size
    return response


def send_plot(job_id: str, plot: str) -> Response:
    """`accuracy` or `calibration`, of a finished comparison."""
    from claimeval.validation.plots import accuracy_plot, calibration_plot

    job = get_job(current_store(), job_id)
    if (job["kind"], job["status"]) != ("comparison", "succeeded"):
        raise StateError("Only a comparison that has succeeded has plots.")
    if plot == "accuracy" and not job["options"].get("curve"):
        raise StateError("The accuracy plot needs a comparison that was made with `curve`.")
    draw = accuracy_plot if plot == "accuracy" else calibration_plot
    picture = BytesIO()
    with slow_request():
        draw(job["result"]).savefig(picture, format="png", dpi=PLOT_DOTS_PER_INCH)
    return Response(picture.getvalue(), mimetype="image/png")
