"""Who may reach the server, and what a browser may do with its answers."""

import hashlib
from urllib.parse import urlsplit

from flask import Flask
from flask_wtf import CSRFProtect

from topics.store import users
from topics.store.days import Days
from webui.access import attempts, headers, sessions
from webui.access.accounts import accounts
from webui.access.guard import Guard
from webui.access.proxy import AtPublicUrl

MAX_REQUEST_BYTES = 4_000_000


def install(app: Flask, days: Days, *, exposed: bool) -> None:
    public_url, key = days.config.public_url, users.secret_key(days.database)
    app.config.update(
        SECRET_KEY=key,
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        PERMANENT_SESSION_LIFETIME=sessions.LIFETIME,
        SESSION_REFRESH_EACH_REQUEST=False,
        # Cookies ignore the port, so two Newstrees on one host would overwrite a cookie of the same name.
        SESSION_COOKIE_NAME=f"newstree-{hashlib.sha256(key.encode()).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_TIME_LIMIT=None,  # a wall screen stays open all day
        WTF_CSRF_SSL_STRICT=False,  # proxies may drop the Referer that this needs; the guard reads Sec-Fetch-Site
    )
    if public_url:
        address = urlsplit(public_url)
        app.wsgi_app = mounted = AtPublicUrl(app.wsgi_app, address)  # type: ignore[method-assign]
        app.config.update(SESSION_COOKIE_SECURE=address.scheme == "https", SESSION_COOKIE_PATH=mounted.cookie_path)
    sessions.install(app)
    app.before_request(Guard(always_sign_in=exposed or bool(public_url)))
    CSRFProtect(app)
    attempts.install(app)
    app.register_blueprint(accounts)
    app.after_request(headers.protect)
