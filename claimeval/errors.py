"""The one family of errors that ClaimEval raises on purpose. Messages give the cause and the fix."""

from typing import NotRequired

from typing_extensions import TypedDict


class ClaimEvalError(Exception):
    """Base of every error meant for the user to read."""


class InputError(ClaimEvalError):
    """A file, option or value is wrong. Nothing was changed."""


class LimitError(InputError):
    """Input is past a documented limit."""


class RuleError(InputError):
    """A rule file cannot be parsed or grounded."""


class NotFoundError(ClaimEvalError):
    """The category, claim, source or passage does not exist."""


class StateError(ClaimEvalError):
    """The stored data cannot serve this request yet, or has a format that this version does not know."""


class SolveError(ClaimEvalError):
    """The solver found no optimum. Nothing was stored."""


class UnavailableError(ClaimEvalError):
    """The database, or another part that the work needs, cannot be reached."""


class ConflictError(StateError):
    """The thing has changed since the caller last saw it. Nothing was changed."""


class QueryError(ClaimEvalError):
    """Neo4j refused a statement, or stopped it at its time limit."""


class BusyError(ClaimEvalError):
    """The service has too much work waiting. The same request may succeed later."""


class Problem(TypedDict):
    """An error as the API sends it and a failed job keeps it: an RFC 9457 problem document."""

    type: str
    title: str
    status: int
    detail: str
    errors: NotRequired[list[dict[str, str]]]
    """The fields at fault, if a request's schema refused it."""
    files: NotRequired[list[dict[str, object]]]
    """What was found in each file, if an import refused them."""
