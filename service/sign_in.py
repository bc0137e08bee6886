"""Signs a browser in, with a token or a password, and out again."""

import re

from flask import Blueprint, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

from claimeval.service.context import current_service

COOKIE = "claimeval"

blueprint = Blueprint("sign_in", __name__)

_OWN_PATH = re.compile(r"/(?![/\\])[^\x00-\x1f\x7f]*")


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    service, wanted = current_service(), request.args.get("next", "")
    accounts, destination = service.accounts, wanted if _OWN_PATH.fullmatch(wanted) else "/"
    if not accounts.required:
        return redirect(destination)
    if request.method != "POST":
        return sign_in_screen(destination)
    name, secret = request.form.get("name", "").strip(), request.form.get("token", "")
    user = accounts.by_token(secret.strip()) or (accounts.by_password(name, secret) if name else None)
    if user is None:
        return sign_in_screen(destination, 403)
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


def sign_in_screen(destination: str, status: int = 200) -> Response:
    """403 says that the password or token was wrong, and 401 that a form came from someone signed out."""
    return make_response(render_template("sign_in.html", destination=destination, status=status), status)
