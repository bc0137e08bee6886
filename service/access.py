"""Decides who may make a request, signs browsers in and out, and sets the headers of every reply."""

import ipaddress
import re
from urllib.parse import urlsplit

from flask import Blueprint, Response, g, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, RequestEntityTooLarge, Unauthorized
from werkzeug.wrappers import Response as BaseResponse

from claimeval.files.limits import MEGABYTE
from claimeval.service.accounts import User
from claimeval.service.context import current_service
from claimeval.service.problems import RETRY_SECONDS

COOKIE = "claimeval"
OPEN_ENDPOINTS = ("health.health", "sign_in.sign_in", "sign_in.sign_out", "page.static")
READING_METHODS = ("GET", "HEAD", "OPTIONS")
READING_POSTS = ("files.check_rules", "page.rules", "verdicts.weigh_claims")
"""These store nothing, so readers may use them."""
CONTENT_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
_OWN_PATH = re.compile(r"/(?![/\\])[^\x00-\x1f\x7f]*")

blueprint = Blueprint("sign_in", __name__)


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def admit() -> BaseResponse | None:
    """Refuse the request, or note in `g.user` who makes it."""
    _refuse_other_sites()
    required = current_service().accounts.required
    if not required:
        _refuse_other_hosts()
    if request.endpoint not in OPEN_ENDPOINTS:
        g.user = _identify() if required else User()
        if g.user is None:
            return _ask_to_sign_in()
        reads = request.method in READING_METHODS or request.endpoint in READING_POSTS
        if g.user.role != "editor" and not reads:
            raise Forbidden(f"{g.user.name} is a reader. Only an editor can change things or start jobs.")
    _limit_body()
    return None


def finish(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", CONTENT_POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    if response.status_code in (429, 503):
        response.headers["Retry-After"] = str(RETRY_SECONDS)
    if response.status_code == 503:
        current_service().database.suspect()
    return response


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    service, wanted = current_service(), request.args.get("next", "")
    accounts, destination = service.accounts, wanted if _OWN_PATH.fullmatch(wanted) else "/"
    if not accounts.required:
        return redirect(destination)
    if request.method != "POST":
        return _sign_in_screen(destination)
    name, secret = request.form.get("name", "").strip(), request.form.get("token", "")
    user = accounts.by_token(secret.strip()) or (accounts.by_password(name, secret) if name else None)
    if user is None:
        return _sign_in_screen(destination, 403)
    if earlier := request.cookies.get(COOKIE):
        accounts.sign_out(earlier)
    response = redirect(destination, 303)
    response.set_cookie(
        COOKIE, accounts.sign_in(user), httponly=True, samesite="Lax", secure=request.is_secure
    )
    return response


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    if cookie := request.cookies.get(COOKIE):
        current_service().accounts.sign_out(cookie)
    response = redirect(url_for(".sign_in"), 303)
    response.delete_cookie(COOKIE)
    return response


def _sign_in_screen(destination: str, status: int = 200) -> Response:
    """403 says that the password or token was wrong, and 401 that a form came from someone signed out."""
    return make_response(render_template("sign_in.html", destination=destination, status=status), status)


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
    # The peer counts too: a service that listens elsewhere must not open up if its accounts are deleted.
    if not (name and is_loopback(name) and is_loopback(request.remote_addr or "localhost")):
        raise Forbidden(
            "With no accounts and no CLAIMEVAL_TOKEN, the service answers only as localhost or 127.0.0.1."
        )


def _identify() -> User | None:
    accounts = current_service().accounts
    token = request.authorization.token if request.authorization else None
    if token and (user := accounts.by_token(token)):
        return user
    g.signed_in = True
    return accounts.by_cookie(request.cookies.get(COOKIE, ""))


def _ask_to_sign_in() -> BaseResponse:
    if "text/html" not in request.accept_mimetypes.values():
        raise Unauthorized(
            "Send a valid token as `Authorization: Bearer TOKEN`, or sign in at /sign-in.",
            www_authenticate=WWWAuthenticate("bearer"),
        )
    if request.method == "GET":
        return redirect(url_for("sign_in.sign_in", next=request.full_path.removesuffix("?")))
    _limit_body()
    return _sign_in_screen("/" + (request.referrer or "").split("/", 3)[-1], 401)


def _limit_body() -> None:
    options = current_service().options
    # Files go to disk as they arrive; any other body is read into memory.
    if g.get("user") and request.mimetype == "multipart/form-data":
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
