"""A signed-in browser. Its session ends at sign-out, with its user's password, or after `LIFETIME`."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from flask import Flask, g, session
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user

from topics.store import users
from topics.store.users import User
from webui.context import stored_days

LIFETIME = timedelta(days=30)


@dataclass(eq=False)
class SignedIn(UserMixin):  # type: ignore[misc]
    name: str
    role: str
    stamp: str
    nonce: str
    expires: datetime

    def get_id(self) -> str:
        return f"{self.expires.timestamp():.0f}:{self.nonce}:{self.stamp}:{self.name}"


def install(app: Flask) -> None:
    logins = LoginManager(app)
    logins.session_protection = None  # it ties a session to an address, which a proxy hides and a tablet changes
    logins.user_loader(_resume)


def stamp(user: User) -> str:
    """Changes whenever the password is set, since the hash has a new salt each time."""
    return hashlib.sha256(user.password_hash.encode()).hexdigest()[:32]


def begin(user: User) -> None:
    session.clear()
    session.permanent = True
    login_user(SignedIn(user.name, user.role, stamp(user), secrets.token_hex(16), datetime.now(UTC) + LIFETIME))


def end() -> None:
    if current_user.is_authenticated:
        with stored_days().database.write() as connection:
            users.sign_out(connection, current_user.nonce, current_user.expires)
    logout_user()
    session.clear()


def _resume(session_id: str) -> SignedIn | None:
    if g.get("store_failed"):  # the page that says so must not ask again
        return None
    seconds, nonce, stamped, name = session_id.split(":", 3)
    expires = datetime.fromtimestamp(int(seconds), UTC)
    with stored_days().database.read() as connection:
        user, ended = users.find(connection, name), users.has_signed_out(connection, nonce)
    if not user or ended or stamp(user) != stamped or expires < datetime.now(UTC):
        return None
    return SignedIn(user.name, user.role, stamped, nonce, expires)
