"""The size, limits and shape of one page of a list."""

from typing import Generic, NotRequired, TypedDict, TypeVar

from claimeval.errors import LimitError

T = TypeVar("T")

PAGE_SIZE = 50
MAX_PAGE_SIZE = 500
MAX_OFFSET = 1_000_000_000


class Page(TypedDict, Generic[T]):
    items: list[T]
    total: int
    limit: int
    offset: int
    stale: NotRequired[bool]
    """On a page of one category's results: whether its data has changed since they were computed."""


def check_window(limit: int, offset: int) -> None:
    if not 1 <= limit <= MAX_PAGE_SIZE:
        raise LimitError(f"limit must be from 1 to {MAX_PAGE_SIZE}.")
    if not 0 <= offset <= MAX_OFFSET:
        raise LimitError(f"offset must be from 0 to {MAX_OFFSET:,}.")


def page_of(items: list[T], total: int, limit: int, offset: int) -> Page[T]:
    return {"items": items, "total": total, "limit": limit, "offset": offset}
