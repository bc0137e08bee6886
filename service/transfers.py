"""Files that both the API and the page take in or hand out: uploads, exports and plots."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, cast

from flask import Response, request, send_file
from werkzeug.datastructures import FileStorage

import claimeval
from claimeval.errors import InputError, StateError
from claimeval.files.columns import FileReport
from claimeval.files.layouts import KINDS as LAYOUTS
from claimeval.pipeline.importing import import_files
from claimeval.service.choices import read_choices
from claimeval.service.context import current_store, noting, slow_request
from claimeval.service.jobs.lifecycle import get_job
from claimeval.store.store import Row

NAME_CHARACTERS = 60
MEDIA_TYPES = {"csv": "text/csv", "jsonl": "application/x-ndjson"}
PLOT_DOTS_PER_INCH = 170


def import_uploads(category: str, files: Mapping[str, FileStorage | None], **options: Any) -> Row:
    """The import's report, with its `notes`. `files` has a file for any of the kinds in `LAYOUTS`.

    The request's `column`, `scale` and `sheet` values are choices, written as for the command.
    """
    for option, argument in (("column", "columns"), ("scale", "scale"), ("sheet", "sheets")):
        options[argument] = read_choices(option, request.values.getlist(option))
    with slow_request(), TemporaryDirectory(prefix="claimeval-") as folder, noting() as notes:
        paths: Row = {kind: _save(file, Path(folder, kind)) for kind in LAYOUTS if (file := files.get(kind))}
        our_folders = re.compile(rf"{re.escape(folder)}/\w+/")
        try:
            report = import_files(current_store(), category, **paths, **options)
        except InputError as error:
            error.args = (our_folders.sub("", str(error)),)
            _hide_folders(getattr(error, "files", ()))
            raise
        _hide_folders(report.files)
        return asdict(report) | {"notes": [our_folders.sub("", note) for note in notes]}


def _hide_folders(files: Iterable[FileReport]) -> None:
    for file in files:
        file.name = Path(file.name).name


def _save(file: FileStorage, folder: Path) -> Path:
    """Under the name that the user knows, which messages quote, less all that could lead elsewhere."""
    name = re.sub(r"[^\w .-]", "_", file.filename or "")[-NAME_CHARACTERS:].strip(". ")
    folder.mkdir()
    path = folder / (name or folder.name)
    file.save(path)
    return path


def send_export(category: str, what: str, file_format: str, bom: bool) -> Response:
    """It is written out first, so that a failure is an error and not a file cut short."""
    with slow_request():
        lines = claimeval.export_lines(current_store(), category, what, file_format, bom)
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
    from claimeval.validation.measures import Compared
    from claimeval.validation.plots import accuracy_plot, calibration_plot

    job = get_job(current_store(), job_id)
    if job["kind"] != "comparison" or job["result"] is None:
        raise StateError("Only a comparison that has succeeded has plots.")
    if plot == "accuracy" and not job["options"].get("curve"):
        raise StateError("The accuracy plot needs a comparison that was made with `curve`.")
    draw = accuracy_plot if plot == "accuracy" else calibration_plot
    picture = BytesIO()
    with slow_request():
        draw(cast(Compared, job["result"])).savefig(picture, format="png", dpi=PLOT_DOTS_PER_INCH)
    return Response(picture.getvalue(), mimetype="image/png")
