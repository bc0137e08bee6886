"""Imports uploaded files."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from werkzeug.datastructures import FileStorage

from claimeval.errors import InputError
from claimeval.pipeline.importing import LAYOUTS, import_files
from claimeval.service.context import current_store, noting, slow_request
from claimeval.store.store import Row

NAME_CHARACTERS = 60


def import_uploads(category: str, files: Mapping[str, FileStorage | None], **options: Any) -> Row:
    """The import's report, with its `notes`. `files` may have claims, evidence, ratings and ranks."""
    with slow_request(), TemporaryDirectory(prefix="claimeval-") as folder, noting() as notes:
        paths: Row = {kind: _save(file, Path(folder, kind)) for kind in LAYOUTS if (file := files.get(kind))}
        our_folders = re.compile(rf"{re.escape(folder)}/\w+/")
        try:
            report = import_files(current_store(), category, **paths, **options)
        except InputError as error:
            raise type(error)(our_folders.sub("", str(error))) from error
        return asdict(report) | {"notes": [our_folders.sub("", note) for note in notes]}


def _save(file: FileStorage, folder: Path) -> Path:
    """Under the name that the user knows, which messages quote, less all that could lead elsewhere."""
    name = re.sub(r"[^\w .-]", "_", file.filename or "")[-NAME_CHARACTERS:].strip(". ")
    folder.mkdir()
    path = folder / (name or folder.name)
    file.save(path)
    return path
