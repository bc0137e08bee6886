"""Copies the local database to a file and back, with Neo4j's admin tool.

The file is a ZIP archive of Neo4j's dump, the service's accounts and a note of the versions that wrote it.
"""

import errno
import json
import os
import shutil
import sqlite3
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from claimeval import progress
from claimeval.errors import InputError, StateError
from claimeval.localdb.home import DATABASE, Home, running_server
from claimeval.localdb.jars import NEO4J_VERSION
from claimeval.localdb.java import AdminError, run_admin
from claimeval.localdb.server import Control

DUMP = f"{DATABASE}.dump"
VERSIONS = "claimeval.json"
ACCOUNTS = "accounts.sqlite"


def write_backup(control: Control, file: Path, format_version: int) -> None:
    """Dump the database of a server that was stopped cleanly."""
    with _scratch(control.home) as scratch:
        progress.note(f"Writing {file}.")
        run_admin(control.home, control.jars, "database", "dump", f"--to-path={scratch.root}", DATABASE)
        if control.accounts.exists() and control.accounts.stat().st_size:
            _copy_accounts(control.accounts, scratch.root / ACCOUNTS)
        pack(scratch.root, file, format_version)


def restore_backup(control: Control, file: Path, newest_format: int) -> Path | None:
    """Start the server on the backup's data. Returns where the replaced data went, if there was any."""
    with _scratch(control.home) as scratch:
        unpack(file, scratch.root, newest_format)
        progress.note(f"Loading {file}.")
        try:
            run_admin(scratch, control.jars, "database", "load", "--from-path=.", DATABASE)
        except AdminError as error:
            raise InputError(f"{file} could not be loaded, and nothing was changed. {error}") from error
        kept = _swap(control, scratch.data)
        if (saved := scratch.root / ACCOUNTS).exists():
            _restore_accounts(saved, control.accounts)
        return kept


def _copy_accounts(accounts: Path, copy: Path) -> None:
    """Leave out the sign-ins, so that a restore lets nobody in who has signed out since."""
    with closing(sqlite3.connect(accounts)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)
        target.executescript("DELETE FROM sign_ins")


def _restore_accounts(saved: Path, accounts: Path) -> None:
    """Restore them only into a home that has none, since they may include people who were revoked later."""
    if accounts.exists():
        progress.note(f"The present accounts stay. For the backup's, delete {accounts} and restore again.")
    else:
        saved.chmod(0o600)
        shutil.move(saved, accounts)
        progress.note("The backup's accounts are restored. Look through `claimeval user list`.")


def pack(folder: Path, file: Path, format_version: int) -> None:
    """Zip the dump and accounts in `folder`. The file appears whole or not at all, and is private."""
    versions = {"format": format_version, "neo4j": NEO4J_VERSION, "accounts": (folder / ACCOUNTS).exists()}
    draft = file.with_name(f".{file.name}.partial")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600, exist_ok=False)
        with draft.open("wb") as stream:
            with ZipFile(stream, "w") as archive:
                archive.writestr(VERSIONS, json.dumps(versions))
                archive.write(folder / DUMP, DUMP)
                if versions["accounts"]:
                    archive.write(folder / ACCOUNTS, ACCOUNTS)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def unpack(file: Path, folder: Path, newest_format: int) -> None:
    """Put the dump and any accounts into `folder`, unless the file is damaged or too new."""
    try:
        with ZipFile(file) as archive:
            versions = json.loads(archive.read(VERSIONS))
            if (version := versions["format"]) > newest_format:
                raise StateError(
                    f"{file} has format version {version}, and this ClaimEval reads up to {newest_format}. "
                    "Upgrade ClaimEval. Nothing was changed."
                )
            archive.extract(DUMP, folder)
            if versions.get("accounts"):
                archive.extract(ACCOUNTS, folder)
    except (FileNotFoundError, IsADirectoryError) as error:
        raise InputError(f"There is no file {file}.") from error
    except (BadZipFile, EOFError, KeyError, RuntimeError, TypeError, ValueError, zlib.error) as error:
        raise _damaged(file, error) from error
    except OSError as error:
        # A damaged offset makes zipfile seek to before the file's start.
        if error.errno == errno.EINVAL:
            raise _damaged(file, error) from error
        raise


def _damaged(file: Path, cause: Exception) -> InputError:
    return InputError(
        f"{file} is damaged, or was not written by `claimeval db backup` ({cause}). Nothing was changed."
    )


def _swap(control: Control, loaded: Path) -> Path | None:
    """Restart the server on the loaded data, and go back to the earlier data if that fails."""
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
