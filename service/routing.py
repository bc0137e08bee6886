"""Lets an id hold any character in a URL, a slash too."""

import re
from collections.abc import Iterable
from urllib.parse import quote, unquote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.routing import BaseConverter

_STAYS_ENCODED = re.compile("%(?=2[Ff5])")


class KeyConverter(BaseConverter):
    def to_python(self, value: str) -> str:
        return unquote(value)

    def to_url(self, value: object) -> str:
        return quote(str(value), safe="")


def keeping_slashes(app: WSGIApplication) -> WSGIApplication:
    """WSGI decodes %2F before routing. Keep it, and %25, for `KeyConverter` to decode."""

    def call(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        target = environ.get("RAW_URI", "").partition("?")[0]
        if target.startswith("/") and _STAYS_ENCODED.search(target):
            path = unquote(_STAYS_ENCODED.sub("%25", target), encoding="latin-1")
            environ["PATH_INFO"] = path.removeprefix(environ.get("SCRIPT_NAME", ""))
        return app(environ, start_response)

    return call
