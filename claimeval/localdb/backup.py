"""Copies the local database to a file and back, with Neo4j's admin tool."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from claimeval import progress
from claimeval.errors import InputError
from claimeval.localdb import archive
from claimeval.localdb.control import Control
from claimeval.localdb.home import DATABASE, Home
from claimeval.localdb.java import AdminError, run_admin
from claimeval.localdb.server import running_server


def write_backup(control: Control, file: Path, format_version: int) -> None:
    """Dump the database of a server that was stopped cleanly."""
    with _scratch(control.home) as scratch:
        progress.note(f"Writing {file}.")
        run_admin(control.home, control.jars, "database", "dump", f"--to-path={scratch.root}", DATABASE)
        archive.pack(scratch.root, file, format_version)


def restore_backup(control: Control, file: Path, newest_format: int) -> Path | None:
    """Serve the file's data. Returns the folder to which the present data was moved, if there was any."""
    with _scratch(control.home) as scratch:
        archive.unpack(file, scratch.root, newest_format)
        progress.note(f"Loading {file}.")
        try:
            run_admin(scratch, control.jars, "database", "load", "--from-path=.", DATABASE)
        except AdminError as error:
            raise InputError(f"{file} could not be loaded, and nothing was changed. {error}") from error
        return _swap(control, scratch.data)


def _swap(control: Control, loaded: Path) -> Path | None:
    home = control.home
    was_running = running_server(home)
    control.stop()
    kept = _set_aside(home) if home.data.exists() else None
    try:
        loaded.rename(home.data)
        control.start()
    except BaseException:
        shutil.rmtree(home.data, ignore_errors=True)
        if kept:
            (kept / "data").rename(home.data)
            kept.rmdir()
            progress.note("The restore failed, so the earlier data is back in place.")
        if was_running:
            control.start()
        raise
    return kept


def _set_aside(home: Home) -> Path:
    # Moved, not dumped: a store that needs restoring may be too damaged to dump.
    kept = Path(tempfile.mkdtemp(prefix=f"replaced-{datetime.now():%Y%m%d-%H%M%S}-", dir=home.root))
    home.data.rename(kept / "data")
    return kept


@contextmanager
def _scratch(home: Home) -> Iterator[Home]:
    """An empty home on the same disk. Its name is fixed, so the next run clears what a killed one left."""
    scratch = Home(home.root / "scratch")
    shutil.rmtree(scratch.root, ignore_errors=True)
    scratch.create()
    (scratch.conf / "neo4j.conf").write_text("db.tx_log.preallocate=false\n")
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch.root, ignore_errors=True)
