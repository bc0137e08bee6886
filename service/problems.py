"""Errors as RFC 9457 problem documents."""

from dataclasses import asdict
from http import HTTPStatus

from apiflask import HTTPError
from werkzeug.exceptions import HTTPException, InternalServerError

from claimeval import errors
from claimeval.errors import Problem
from claimeval.files.problems import Refusal

MEDIA_TYPE = "application/problem+json"
RETRY_SECONDS = 5
LISTED_FIELDS = 20

_STATUSES: dict[type[Exception], int] = {
    errors.NotFoundError: 404,
    errors.StateError: 409,
    errors.UnavailableError: 503,
    errors.BusyError: 429,
    errors.QueryError: 500,
    errors.ClaimEvalError: 422,
}


def problem_of(error: BaseException) -> Problem:
    """The error's problem document. An unforeseen error's text is left out, since it may hold a secret."""
    if isinstance(error, HTTPError):
        return _invalid(error)
    if isinstance(error, InternalServerError):
        error = error.original_exception or error
    if isinstance(error, HTTPException):
        return failure(error.description or error.name, error.code or 500)
    if isinstance(error, Refusal):
        return failure(str(error), 422) | {"files": list(map(asdict, error.files))}
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return failure(str(error), status)
    return failure(f"ClaimEval failed with {type(error).__name__}. The service's log has the details.")


def failure(detail: str, status: int = 500) -> Problem:
    return {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": detail}


def _invalid(error: HTTPError) -> Problem:
    """A request that its schema refused, with the fields at fault."""
    faults = [
        {"in": place, "field": "" if field == "_schema" else field, "detail": " ".join(messages)}
        for place, fields in dict(error.detail).items()
        for field, messages in fields.items()
    ][:LISTED_FIELDS]
    detail = "; ".join(f"{fault['field'] or 'body'}: {fault['detail']}" for fault in faults)
    return failure(detail, error.status_code) | {"errors": faults}
