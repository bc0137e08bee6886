"""ETag and If-Match, with which a program avoids overwriting a change that it has not seen.

A tag covers only what people edit, so an evaluation does not outdate it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

from flask import request
from pydantic_core import to_json

from claimeval.errors import ConflictError
from claimeval.service.context import current_store
from claimeval.store.store import Row

Tagged = tuple[Mapping[str, Any], dict[str, str]]

IF_MATCH: dict[int, Any] = {412: "`If-Match` is not the present `ETag`. Nothing was changed."}


@dataclass(frozen=True)
class Editable:
    """A kind of thing: the function that reads one by its key, and the fields that people edit."""

    read: Callable[..., Mapping[str, Any]]
    fields: Sequence[str]

    def reply(self, *key: str, **headers: str) -> Tagged:
        row = self.read(current_store(), *key)
        return row, {"ETag": f'"{self._tag(row)}"', **headers}

    def expected(self, *key: str) -> Row | None:
        """The values that `If-Match` stands for, which the library checks again as it writes."""
        if "If-Match" not in request.headers or request.if_match.star_tag:
            return None
        row = self.read(current_store(), *key)
        # A proxy that compresses replies makes their tags weak.
        if not request.if_match.contains_weak(self._tag(row)):
            raise ConflictError(
                "It has changed since you read it, so nothing was saved. Read it again; the history says "
                "who changed it."
            )
        return {name: row[name] for name in self.fields}

    def _tag(self, row: Mapping[str, Any]) -> str:
        return blake2b(to_json([row[name] for name in self.fields]), digest_size=8).hexdigest()
