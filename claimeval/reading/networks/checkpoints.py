"""A pretrained model's files, from the Hugging Face hub or a folder, and its place in the cache."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from claimeval.errors import InputError, UnavailableError
from claimeval.settings import Settings

RECIPE = 4
"""Raised when conversion or scoring changes, so that older cached results are left unused."""


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path | None
    """Where the user keeps it; None for a model on the hub."""
    cache: Path
    """For its converted weights and its results."""

    @classmethod
    def named(cls, name: str) -> Self:
        folder = Path(name).expanduser().absolute()
        if folder.is_dir():
            files = sorted(path for path in [*folder.glob("*"), *folder.glob("onnx/*")] if path.is_file())
            identity = repr([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files])
        elif re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name):
            identity = name
        else:
            raise InputError(f"The model {name!r} is neither a folder nor a name like owner/model.")
        digest = hashlib.sha256(f"{RECIPE} {identity}".encode()).hexdigest()[:12]
        cache = Settings.load().cache / "models" / f"{folder.name}-{digest}"
        return cls(name, folder if folder.is_dir() else None, cache)

    def config(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.require("config.json").read_bytes()))
        except (ValueError, TypeError) as error:
            raise InputError(f"The config.json of the model {self.name} is damaged: {error}") from error

    def require(self, filename: str) -> Path:
        path = self.find(filename)
        if path is None:
            raise InputError(f"The model {self.name} has no {filename}.")
        return path

    def find(self, filename: str) -> Path | None:
        """One of the model's files, downloaded if need be; None if it has no such file."""
        if self.folder:
            return self.folder / filename if (self.folder / filename).is_file() else None
        import huggingface_hub as hub

        known = hub.try_to_load_from_cache(self.name, filename)
        if known is not None:
            return Path(known) if isinstance(known, str) else None
        try:
            return Path(hub.hf_hub_download(self.name, filename))
        except hub.errors.RemoteEntryNotFoundError:
            return None
        except Exception as error:  # The hub's client lets its HTTP library's errors through.
            raise UnavailableError(
                f"The model {self.name} could not be downloaded ({type(error).__name__}). Check its name and "
                f"the network, then run `hf download {self.name}`; or name a folder that holds it."
            ) from error
