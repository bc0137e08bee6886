"""The size, limits and shape of one page of a list."""

from claimeval.errors import LimitError
from claimeval.store.store import Row

PAGE_SIZE = 50
MAX_PAGE_SIZE = 500
MAX_OFFSET = 1_000_000_000


def check_window(limit: int, offset: int) -> None:
    if not 1 <= limit <= MAX_PAGE_SIZE:
        raise LimitError(f"limit must be from 1 to {MAX_PAGE_SIZE}.")
    if not 0 <= offset <= MAX_OFFSET:
        raise LimitError(f"offset must be from 0 to {MAX_OFFSET:,}.")


def page_of(items: list[Row], total: int, limit: int, offset: int) -> Row:
    return {"items": items, "total": total, "limit": limit, "offset": offset}
