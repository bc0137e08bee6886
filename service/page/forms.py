"""Reads forms and query strings into the library's arguments. The library checks the values."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from claimeval.errors import InputError, StateError
from claimeval.files.problems import shown
from claimeval.service.jobs.lifecycle import BusyError
from claimeval.service.problems import problem_of
from claimeval.store.store import Row

View = Callable[..., ResponseReturnValue]


def text(name: str) -> str | None:
    """None for a field that was left empty. Browsers send every line break as CRLF."""
    return request.values.get(name, "").replace("\r\n", "\n").strip() or None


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


def edits(stored: Row, *names: str) -> dict[str, Any]:
    """The fields that the user changed. Browsers alter white space by themselves, so that does not count."""
    sent = texts(*names)
    return {name: sent[name] for name in names if _squeezed(sent[name]) != _squeezed(stored[name])}


def go_to(endpoint: str, **values: Any) -> ResponseReturnValue:
    return redirect(url_for(endpoint, **values), 303)


def refused_back_to(form: Callable[..., str]) -> Callable[[View], View]:
    """When the library refuses what was sent, show `form` again with the cause and all that was typed."""

    def decorate(view: View) -> View:
        @wraps(view)
        def attempt(**arguments: str) -> ResponseReturnValue:
            try:
                return view(**arguments)
            except (InputError, StateError, BusyError) as error:
                g.refusal = str(error)
                return form(**arguments), problem_of(error)["status"]

        return attempt

    return decorate


def _squeezed(value: Any) -> list[str]:
    return [] if value is None else str(value).split()
