"""ETag and If-Match, with which a program avoids overwriting a change that it has not seen.

A tag covers only what people edit, so an evaluation does not outdate it.
"""

from collections.abc import Callable, Sequence
from hashlib import blake2b
from typing import Any

from flask import request
from pydantic_core import to_json

from claimeval.errors import ConflictError
from claimeval.store.store import Row

Tagged = tuple[Row, dict[str, str]]

IF_MATCH: dict[int, Any] = {412: "`If-Match` is not the present `ETag`. Nothing was changed."}


def tagged(row: Row, fields: Sequence[str]) -> Tagged:
    return row, {"ETag": f'"{_tag(row, fields)}"'}


def expected(read: Callable[[], Row], fields: Sequence[str]) -> Row | None:
    """The values that `If-Match` stands for. The library checks them again as it writes."""
    if "If-Match" not in request.headers or request.if_match.star_tag:
        return None
    row = read()
    # A proxy that compresses replies makes their tags weak.
    if not request.if_match.contains_weak(_tag(row, fields)):
        raise ConflictError(
            "It has changed since you read it, so nothing was saved. Read it again; the history says who "
            "changed it."
        )
    return {name: row[name] for name in fields}


def _tag(row: Row, fields: Sequence[str]) -> str:
    return blake2b(to_json([row[name] for name in fields]), digest_size=8).hexdigest()
