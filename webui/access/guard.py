"""The one check that every request passes. A new route is closed until it is named here."""

from ipaddress import ip_address
from urllib.parse import quote, urlsplit

from flask import abort, g, redirect, request, url_for
from flask_login import current_user
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized
from werkzeug.wrappers import Response

from topics.store import tokens, users
from webui.context import stored_days
from webui.errors import wants_json

READING = ("GET", "HEAD", "OPTIONS")
WITHOUT_NEWS = ("static", "plotly_js", "accounts.sign_in")
FOR_EVERY_ROLE = ("accounts.sign_in", "accounts.sign_out")
FORWARDING = ("forwarded", "x-forwarded-", "x-real-ip", "x-original-", "via", "cf-connecting-ip", "true-client-ip")
LOCAL_EDITOR = "editor"


class Guard:
    def __init__(self, *, always_sign_in: bool) -> None:
        self._sign_in = always_sign_in

    def __call__(self) -> Response | None:
        is_open = request.endpoint in WITHOUT_NEWS or request.path == "/health"
        stranger = None if self._sign_in else _why_not_local()
        if is_open and not stranger:
            pass  # asks nothing of the database, so that /health can report its failure
        elif not self._needs_sign_in():
            if stranger:
                abort(403, stranger)
            g.name, g.role = LOCAL_EDITOR, "editor"
        elif current_user.is_authenticated:
            g.name, g.role = current_user.name, current_user.role
        elif not is_open and not _has_token():
            return _to_sign_in()
        if request.method not in READING and request.endpoint:
            if request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
                abort(403, "Another site may not change anything here.")
            if request.endpoint not in FOR_EVERY_ROLE and g.get("role") != "editor":
                abort(403, "Only an editor may change things.")
        return None

    def _needs_sign_in(self) -> bool:
        """Once true it stays so: removing the last user must not open a running server."""
        if not self._sign_in:
            with stored_days().database.read() as connection:
                if users.listed(connection):
                    self._sign_in = True
        return self._sign_in


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def _why_not_local() -> str | None:
    forwarded = any(name.lower().startswith(FORWARDING) for name, _ in request.headers)
    # A bare nginx proxy_pass adds no header and rewrites Host, but speaks HTTP/1.0, as no browser does.
    if forwarded or request.environ["SERVER_PROTOCOL"] == "HTTP/1.0" or not is_loopback(request.remote_addr):
        return "This request came through a proxy or from another machine. That needs sign-in: run `newstree user add`."
    try:
        host = urlsplit(f"//{request.host}").hostname
    except ValueError:
        host = None
    # Any other name could be another site's, pointed at this machine to read from it.
    return None if is_loopback(host) else "Without sign-in, Newstree answers only as localhost or 127.0.0.1."


def _has_token() -> bool:
    sent = request.authorization
    if not (sent and sent.type == "bearer" and sent.token):
        return False
    if (request.method not in READING and request.endpoint) or not (request.path + "/").startswith("/api/v1/"):
        return False
    with stored_days().database.read() as connection:
        valid = tokens.is_valid(connection, sent.token)
    if valid:
        g.name = "(token)"
    return valid


def _to_sign_in() -> Response:
    if request.path.startswith("/api/"):
        message = "Sign in, or send a token from `newstree token add` as `Authorization: Bearer TOKEN`."
        raise Unauthorized(message, www_authenticate=WWWAuthenticate("bearer"))
    if wants_json():
        raise Unauthorized("You are signed out. Load the page again to sign in.")
    wanted = quote(request.path) + (f"?{query}" if (query := request.query_string.decode("latin-1")) else "")
    return redirect(url_for("accounts.sign_in", next=wanted if request.method == "GET" and wanted != "/" else None))
