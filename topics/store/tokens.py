"""Read-only bearer tokens for the API. Only their digests are stored."""

import hashlib
import re
import secrets
from datetime import UTC, datetime

import sqlalchemy as sa

from topics.errors import NewstreeError, NotFoundError
from topics.store.tables import tokens

_NAME = re.compile(r"\w[\w.@-]{0,63}")


def add(connection: sa.Connection, name: str) -> str:
    """A new token, which cannot be shown again."""
    if not _NAME.fullmatch(name):
        raise NewstreeError("a token's name is up to 64 letters, digits and . _ @ -")
    if name in listed(connection):
        raise NewstreeError(f"there is a token named {name} already: remove it first, or choose another name")
    token = f"nt_{secrets.token_urlsafe(32)}"
    connection.execute(tokens.insert().values(name=name, digest=_digest(token), created_at=datetime.now(UTC)))
    return token


def remove(connection: sa.Connection, name: str) -> None:
    if name not in listed(connection):
        raise NotFoundError(f"there is no token named {name!r}")
    connection.execute(tokens.delete().where(tokens.c.name == name))


def listed(connection: sa.Connection) -> dict[str, datetime]:
    """When each token was made, by name."""
    return dict(connection.execute(sa.select(tokens.c.name, tokens.c.created_at).order_by(tokens.c.name)).all())


def is_valid(connection: sa.Connection, token: str) -> bool:
    return connection.scalar(sa.select(tokens.c.name).where(tokens.c.digest == _digest(token))) is not None


def _digest(token: str) -> str:
    # A token is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
