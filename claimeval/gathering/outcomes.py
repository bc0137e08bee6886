"""The ways in which a search or a fetch can end."""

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
"""A search that ends in any other way has failed, and is made again next time."""


class WebError(UnavailableError):
    """One search, page or translation did not work. The message is stored, so it holds no key."""

    def __init__(self, reason: str, status: Status = Status.FAILED, *, temporary: bool = False) -> None:
        super().__init__(reason)
        self.status = status
        self.temporary = temporary
        """Whether the same request may work a moment later."""

    @property
    def is_outage(self) -> bool:
        """Whether the service or the account is at fault, and not this one request."""
        return self.temporary or self.status != Status.FAILED

    def named(self, service: str) -> "WebError":
        """Return the same error with the name of the service in front."""
        return WebError(f"{service}: {self}", self.status)


class ExcludedError(WebError):
    """The page has moved to an excluded site, so its snippet may not be used either."""
