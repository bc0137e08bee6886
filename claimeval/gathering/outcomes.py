"""How a search or a fetch can end."""

from enum import StrEnum

from claimeval.errors import UnavailableError


class Status(StrEnum):
    FOUND = "found"
    NOTHING_FOUND = "nothing-found"
    OUT_OF_CREDIT = "out-of-credit"
    THROTTLED = "throttled"
    BLOCKED = "blocked"
    FAILED = "failed"


ANSWERED = (Status.FOUND, Status.NOTHING_FOUND)


class WebError(UnavailableError):
    """One search, page or translation did not work. The message is stored, so it holds no key."""

    def __init__(self, reason: str, status: Status = Status.FAILED, *, temporary: bool = False) -> None:
        super().__init__(reason)
        self.status = status
        self.temporary = temporary
        """Whether the same request may work a moment later."""


class ExcludedError(WebError):
    """The page has moved to an excluded site, so its snippet may not be used either."""
