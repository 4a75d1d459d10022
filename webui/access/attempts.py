"""The limit on guessing a password.

Attempts are counted by the name tried, never by address: a proxy gives everyone one address, and a forwarding header
can be forged. A browser that has signed in under a name before has a count of its own, so that guessing at an
editor's name does not lock that editor out.
"""

import hashlib
import math
import secrets
import time

from flask import Flask, current_app, request
from flask_limiter import Limiter
from itsdangerous import BadData, URLSafeSerializer
from limits import parse
from werkzeug.wrappers import Response

from topics.store import users
from topics.store.users import User
from webui.access.sessions import stamp

LIMIT = parse("5 per 5 minutes")
KNOWN_FOR_SECONDS = 365 * 24 * 3600


def install(app: Flask) -> None:
    app.extensions["attempts"] = Limiter(str, app=app, storage_uri="memory://", strategy="moving-window")


def wait_after(count: str) -> int:
    """Count an attempt, and give the seconds to wait if it is one too many.

    It is counted before the password is checked, or guesses sent together would all be let through.
    """
    limiter = current_app.extensions["attempts"].limiter
    if limiter.hit(LIMIT, count):
        return 0
    return max(math.ceil(limiter.get_window_stats(LIMIT, count).reset_time - time.time()), 1)


def forgive(count: str) -> None:
    current_app.extensions["attempts"].limiter.clear(LIMIT, count)


def counted_as(name: str, user: User | None) -> str:
    try:
        stamped, browser = _signer().loads(request.cookies.get(_cookie_name(), ""))
    except BadData:
        stamped = browser = None
    if user and stamped == stamp(user):
        return browser
    return hashlib.sha256(f"{users.folded(name)}:{user and stamp(user)}".encode()).hexdigest()


def recognise(response: Response, user: User) -> None:
    response.set_cookie(
        _cookie_name(),
        _signer().dumps([stamp(user), secrets.token_hex(16)]),
        max_age=KNOWN_FOR_SECONDS,
        path=current_app.config["SESSION_COOKIE_PATH"] or "/",
        secure=current_app.config["SESSION_COOKIE_SECURE"],
        httponly=True,
        samesite="Strict",
    )


def _cookie_name() -> str:
    return current_app.config["SESSION_COOKIE_NAME"] + "-browser"


def _signer() -> URLSafeSerializer:
    return URLSafeSerializer(current_app.config["SECRET_KEY"], salt="known browser")
