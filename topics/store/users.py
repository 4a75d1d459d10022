"""Who may sign in, the key that signs their sessions, and the sessions that they have ended."""

import re
import secrets
import unicodedata
from dataclasses import dataclass, field
from datetime import UTC, datetime

import sqlalchemy as sa
from werkzeug.security import check_password_hash, generate_password_hash

from topics.errors import NewstreeError, NotFoundError
from topics.store.database import Database
from topics.store.tables import settings, users

SHORTEST_PASSWORD, LONGEST_PASSWORD = 8, 1000
_NAME = re.compile(r"\w([\w.@+' -]{0,62}[\w.])?")
_SIGNED_OUT = "signed-out:"


@dataclass(frozen=True)
class User:
    """`role` is viewer or editor."""

    name: str
    role: str
    password_hash: str = field(repr=False)


def folded(name: str) -> str:
    """A name as it is compared: a tablet's capital letter or full-width keyboard makes no other user."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def hashed(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise NewstreeError(f"a password has {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters")
    return generate_password_hash(unicodedata.normalize("NFKC", password), "scrypt")


def matches(password_hash: str, password: str) -> bool:
    return check_password_hash(password_hash, unicodedata.normalize("NFKC", password))


def listed(connection: sa.Connection) -> list[User]:
    return [User(*row) for row in connection.execute(users.select().order_by(users.c.name))]


def find(connection: sa.Connection, name: str) -> User | None:
    wanted = folded(name)
    return next((user for user in listed(connection) if folded(user.name) == wanted), None)


def add(connection: sa.Connection, user: User) -> None:
    if not _NAME.fullmatch(user.name):
        raise NewstreeError("a user's name is up to 64 letters, digits, spaces and . _ @ + ' -")
    if known := find(connection, user.name):
        raise NewstreeError(f"there is a user named {known.name} already: --replace sets a new password or role")
    connection.execute(users.insert().values(name=user.name, role=user.role, password_hash=user.password_hash))


def remove(connection: sa.Connection, name: str) -> User:
    if not (user := find(connection, name)):
        raise NotFoundError(f"there is no user named {name!r}")
    connection.execute(users.delete().where(users.c.name == user.name))
    return user


def secret_key(database: Database) -> str:
    """Made on first use. It lives in the store so that a restart signs nobody out."""
    kept = sa.select(settings.c.value).where(settings.c.key == "secret_key")
    with database.read() as connection:
        if key := connection.scalar(kept):
            return key
    with database.write() as connection:
        if not (key := connection.scalar(kept)):
            connection.execute(settings.insert().values(key="secret_key", value=(key := secrets.token_hex())))
        return key


def sign_out(connection: sa.Connection, session: str, expires: datetime) -> None:
    """Remember an ended session for as long as a copy of its cookie would otherwise work."""
    forgettable = settings.c.key.startswith(_SIGNED_OUT) & (settings.c.value < f"{datetime.now(UTC):%Y%m%d}")
    connection.execute(settings.delete().where(forgettable | (settings.c.key == _SIGNED_OUT + session)))
    connection.execute(settings.insert().values(key=_SIGNED_OUT + session, value=f"{expires:%Y%m%d}"))


def has_signed_out(connection: sa.Connection, session: str) -> bool:
    return connection.scalar(sa.select(settings.c.key).where(settings.c.key == _SIGNED_OUT + session)) is not None
