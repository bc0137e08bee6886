"""Lets a browser show the token once, and keep a cookie instead."""

import re

from flask import Blueprint, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from claimeval.service.context import current_service
from claimeval.service.guards import is_token

blueprint = Blueprint("sign_in", __name__)

_OWN_PATH = re.compile(r"/(?![/\\])[^\x00-\x1f\x7f]*")


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    wanted = request.args.get("next", "")
    destination = wanted if _OWN_PATH.fullmatch(wanted) else "/"
    if current_service().options.token is None:
        return redirect(destination)
    if request.method == "GET":
        return render_template("sign_in.html")
    if not is_token(request.form.get("token", "").strip()):
        return render_template("sign_in.html", refused=True), 403
    session["signed_in"] = True
    return redirect(destination, 303)


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    session.clear()
    return redirect(url_for(".sign_in"), 303)
