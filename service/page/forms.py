"""Reads forms and query strings into the library's arguments. The library checks the values."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from typing import Any, TypeVar

from flask import flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter, ValidationError

from claimeval.errors import BusyError, ConflictError, InputError, StateError
from claimeval.files.problems import shown
from claimeval.pipeline.request_base import Request
from claimeval.service.context import start_job
from claimeval.service.problems import problem_of
from claimeval.store.store import Row

T = TypeVar("T")
_SEEN = TypeAdapter(Row)
View = Callable[..., ResponseReturnValue]


def text(name: str) -> str | None:
    """None for a field that was left empty. Browsers send every line break as CRLF."""
    return request.values.get(name, "").replace("\r\n", "\n").strip() or None


def pasted(name: str) -> str | None:
    """As `text`, but with its blank lines, so that an error's line and column are those on the screen."""
    return request.values[name].replace("\r\n", "\n") if text(name) else None


def pressed(name: str) -> str | None:
    """The value of the button that sent the form. A missing one is an error, as None clears a setting."""
    if name not in request.form:
        raise InputError("No button was pressed, so nothing was changed.")
    return text(name)


def texts(*names: str) -> dict[str, Any]:
    return {name: text(name) for name in names}


def ticks(*names: str) -> dict[str, Any]:
    return {name: name in request.form for name in names}


def number(name: str) -> float | None:
    value = text(name)
    try:
        return None if value is None else float(value)
    except ValueError:
        raise InputError(f"{name} must be a number, not {shown(value)}.") from None


def whole_number(name: str, default: int = 0) -> int:
    value = text(name)
    if value is None:
        return default
    if not re.fullmatch("[0-9]{1,9}", value):
        raise InputError(f"{name} must be a whole number of up to nine digits, not {shown(value)}.")
    return int(value)


def seen() -> Row:
    """The values that the form's screen showed, which a change expects to find. See `parts.seen`."""
    try:
        return _SEEN.validate_json(request.form.get("seen", "{}"))
    except ValidationError:
        raise InputError("The form is damaged. Reload the screen, and try again.") from None


def require_unchanged(stored: Row) -> None:
    """Refuse a form if someone has changed these values since its screen was shown.

    The form then comes back expecting the present values, so sending it again replaces them.
    """
    expected = stored | seen()
    if changed := [
        f"{name} is now {_said(value)}" for name, value in stored.items() if expected[name] != value
    ]:
        g.seen = stored
        raise ConflictError(
            f"Your change was not saved, because someone else has made one: {', and '.join(changed)}. "
            "Send yours again to replace it."
        )


def _said(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"“{' '.join(value) if isinstance(value, list) else value}”" if value else "not set"


def save_edits(stored: Row, names: Sequence[str], save: Callable[..., T]) -> T:
    """Call `save` with the fields that the user changed on the screen, and leave the others alone.

    After a conflict the form comes back expecting the present values, so saving again replaces them.
    """
    sent, shown = texts(*names), {name: stored[name] for name in names} | seen()
    # Browsers alter white space by themselves, so that does not count as a change.
    edited = [
        name for name in names if _squeezed(sent[name]) not in map(_squeezed, (shown[name], stored[name]))
    ]
    try:
        return save(expect={name: shown[name] for name in edited}, **{name: sent[name] for name in edited})
    except ConflictError as error:
        g.seen = shown | {name: stored[name] for name in edited}
        raise ConflictError(f"{error} Save again to put yours in its place.") from error


@contextmanager
def flashing_conflicts() -> Iterator[None]:
    """For a button: after a conflict, the next screen shows what is stored now and says why."""
    try:
        yield
    except ConflictError as error:
        flash(f"Your change was not saved. {error}", "conflict")


def go_to(endpoint: str, **values: Any) -> ResponseReturnValue:
    return redirect(url_for(endpoint, **values), 303)


def follow_job(work: Request, *categories: str) -> ResponseReturnValue:
    """Start a job, and go to its screen."""
    return go_to(".job", job_id=start_job(work, *categories)["id"])


def refused_back_to(form: Callable[..., str]) -> Callable[[View], View]:
    """When the library refuses what was sent, show `form` again with the cause and all that was typed."""

    def decorate(view: View) -> View:
        @wraps(view)
        def attempt(**arguments: str) -> ResponseReturnValue:
            try:
                return view(**arguments)
            except (InputError, StateError, BusyError) as error:
                g.refusal, g.refused_files = str(error), getattr(error, "files", ())
                return form(**arguments), problem_of(error)["status"]

        return attempt

    return decorate


def _squeezed(value: Any) -> list[str]:
    return [] if value is None else str(value).split()
