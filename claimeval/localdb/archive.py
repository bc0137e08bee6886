"""The backup file: a ZIP archive of Neo4j's dump and a note of the versions that wrote it."""

import errno
import json
import os
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from claimeval.errors import InputError, StateError
from claimeval.localdb.home import DATABASE
from claimeval.localdb.jars import NEO4J_VERSION

DUMP = f"{DATABASE}.dump"
VERSIONS = "claimeval.json"


def pack(folder: Path, file: Path, format_version: int) -> None:
    """Write the dump in `folder` to `file`, which appears whole or not at all, for its owner alone."""
    draft = file.with_name(f".{file.name}.partial")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600, exist_ok=False)
        with draft.open("wb") as stream:
            with ZipFile(stream, "w") as archive:
                archive.writestr(VERSIONS, json.dumps({"format": format_version, "neo4j": NEO4J_VERSION}))
                archive.write(folder / DUMP, DUMP)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def unpack(file: Path, folder: Path, newest_format: int) -> None:
    """Put the dump into `folder`, unless the file is damaged or too new."""
    try:
        with ZipFile(file) as archive:
            version = json.loads(archive.read(VERSIONS))["format"]
            if version > newest_format:
                raise StateError(
                    f"{file} has format version {version}, and this ClaimEval reads up to {newest_format}. "
                    "Upgrade ClaimEval. Nothing was changed."
                )
            archive.extract(DUMP, folder)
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
