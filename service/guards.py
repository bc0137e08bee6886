"""What every request must pass, and the headers that every reply carries."""

import ipaddress
from hmac import compare_digest
from urllib.parse import urlsplit

from flask import Response, redirect, request, session, url_for
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, RequestEntityTooLarge, Unauthorized
from werkzeug.wrappers import Response as BaseResponse

from claimeval.files.limits import MEGABYTE
from claimeval.service.context import current_service
from claimeval.service.problems import RETRY_SECONDS

OPEN_ENDPOINTS = ("health.health", "sign_in.sign_in", "page.static")
CONTENT_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def is_token(given: str | None) -> bool:
    token = current_service().options.token
    return bool(token and given and compare_digest(given.encode(), token.get_secret_value().encode()))


def admit() -> BaseResponse | None:
    _refuse_other_sites()
    if current_service().options.token is None:
        _refuse_other_hosts()
    elif not _is_known():
        if request.method == "GET" and "text/html" in request.accept_mimetypes.values():
            return redirect(url_for("sign_in.sign_in", next=request.full_path.removesuffix("?")))
        raise Unauthorized(
            "Send the service's token as `Authorization: Bearer TOKEN`, or sign in at /sign-in.",
            www_authenticate=WWWAuthenticate("bearer"),
        )
    _limit_body()
    return None


def finish(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", CONTENT_POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    if response.status_code in (429, 503):
        response.headers["Retry-After"] = str(RETRY_SECONDS)
    if response.status_code == 503:
        current_service().database.doubt()
    return response


def _refuse_other_sites() -> None:
    """Browsers say where a request comes from. Another site may link here, and do nothing else."""
    origin, site = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site")
    if site is None:
        foreign = origin is not None and origin.partition("://")[2] != request.host
    else:
        followed_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        foreign = site not in ("same-origin", "none") and not followed_link
    if foreign:
        raise Forbidden("Requests from other web sites are refused.")


def _refuse_other_hosts() -> None:
    """A site can point its own name at 127.0.0.1, and so become this service's origin."""
    try:
        name = urlsplit(f"//{request.host}").hostname
    except ValueError:
        name = None
    if not (name and is_loopback(name)):
        raise Forbidden("Without CLAIMEVAL_TOKEN the service answers only as localhost or 127.0.0.1.")


def _is_known() -> bool:
    bearer = request.authorization.token if request.authorization else None
    return request.endpoint in OPEN_ENDPOINTS or is_token(bearer) or bool(session.get("signed_in"))


def _limit_body() -> None:
    options = current_service().options
    # Files go to disk as they arrive; any other body is read into memory.
    takes_files = request.endpoint == "files.upload" or (request.blueprint or "").startswith("page")
    if takes_files and request.mimetype == "multipart/form-data":
        megabytes, setting = options.upload_mb, "CLAIMEVAL_UPLOAD_MB"
    else:
        megabytes, setting = options.body_mb, "CLAIMEVAL_BODY_MB"
    limit, length = round(megabytes * MEGABYTE), request.content_length
    request.max_content_length = limit + 1
    if length is None and request.mimetype != "multipart/form-data":
        # Werkzeug cuts such a body short at the limit, and says nothing.
        length = len(request.get_data())
    if (length or 0) > limit:
        raise RequestEntityTooLarge(f"The body is larger than the limit of {megabytes:g} MB ({setting}).")
