"""Signing in and out."""

import math
import re
import secrets
import threading
from functools import cache

from flask import Blueprint, current_app, g, make_response, redirect, render_template, request, url_for
from flask_login import current_user
from werkzeug.wrappers import Response

from topics.store import users
from webui.access import attempts, sessions
from webui.context import stored_days
from webui.language import translate

accounts = Blueprint("accounts", __name__)
_hashing = threading.Semaphore(2)  # each scrypt takes a core and 32 MB


@accounts.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> Response:
    if request.method != "POST":
        return _onward() if current_user.is_authenticated else _form()
    name, password = request.form.get("name", ""), request.form.get("password", "")
    with stored_days().database.read() as connection:
        user = users.find(connection, name)
    count = attempts.counted_as(name, user)
    if seconds := attempts.wait_after(count):
        wait = "Too many attempts. Try again in {n} minute.|Too many attempts. Try again in {n} minutes."
        response = _form(translate(wait, n=math.ceil(seconds / 60)), 429)
        response.headers["Retry-After"] = str(seconds)
        return response
    with _hashing:
        is_right = users.matches(user.password_hash if user else _nobodys_hash(), password)
    if not (user and is_right):
        # What was typed as a name is logged only if it is one: it may be a password.
        current_app.logger.warning("failed sign-in as %s", user.name if user else "an unknown user")
        return _form(translate("The name or the password is wrong."), 401)
    attempts.forgive(count)
    sessions.begin(user)
    g.name = user.name
    attempts.recognise(response := _onward(), user)
    return response


@accounts.post("/sign-out")
def sign_out() -> Response:
    sessions.end()
    return redirect(url_for("accounts.sign_in"), 303)


def _form(problem: str | None = None, status: int = 200) -> Response:
    with stored_days().database.read() as connection:
        nobody = not users.listed(connection)
    return make_response(render_template("sign_in.html", problem=problem, nobody=nobody), status)


def _onward() -> Response:
    """To the page that was asked for, if it is one of this site's."""
    wanted = request.args.get("next", "")
    is_ours = re.fullmatch(r"/(?![/\\])[^\x00-\x20\x7f]*", wanted) and not wanted.startswith("/sign-")
    return redirect(request.script_root + (wanted if is_ours else "/"), 303)


@cache
def _nobodys_hash() -> str:
    """Checked for an unknown name, so that the answer takes as long as for a known one."""
    return users.hashed(secrets.token_hex())
