"""The tables, as the migrations leave them."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa


class Instant(sa.TypeDecorator):
    """A moment, stored as Unix seconds so that SQLite and PostgreSQL compare it alike."""

    impl = sa.Double
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Any) -> float | None:
        return None if value is None else value.timestamp()

    def process_result_value(self, value: float | None, dialect: Any) -> datetime | None:
        return None if value is None else datetime.fromtimestamp(value, UTC)


metadata = sa.MetaData()

articles = sa.Table(
    "articles",
    metadata,
    sa.Column("uid", sa.Text, primary_key=True),
    sa.Column("day", sa.Text, nullable=False),
    sa.Column("pattern", sa.BigInteger, nullable=False),
    sa.Column("story_id", sa.Text, index=True),
    sa.Column("first_seen", Instant, nullable=False),
    sa.Column("published_at", Instant),
    sa.Column("embargo_until", Instant, index=True),
    sa.Column("withdrawn_at", Instant, index=True),
    sa.Column("version", sa.BigInteger),
    sa.Column("id", sa.Text),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("url", sa.Text),
    sa.Column("language", sa.Text),
    sa.Column("section", sa.Text),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
    sa.Index("ix_articles_day_pattern", "day", "pattern"),
)

# The digests of each link, source and id, and wording under which an article has arrived.
article_keys = sa.Table(
    "article_keys",
    metadata,
    sa.Column("key", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("uid", sa.Text, primary_key=True),
    sqlite_with_rowid=False,
)

vectors = sa.Table(
    "vectors",
    metadata,
    sa.Column("key", sa.LargeBinary, primary_key=True),
    sa.Column("day", sa.Text, nullable=False, index=True),
    sa.Column("vector", sa.LargeBinary, nullable=False),
)

builds = sa.Table(
    "builds",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("span", sa.Text, nullable=False, index=True),
    sa.Column("first_day", sa.Text, nullable=False),
    sa.Column("last_day", sa.Text, nullable=False),
    sa.Column("built_at", Instant, nullable=False),
    sa.Column("size", sa.Integer, nullable=False),
    sa.Column("format", sa.Integer, nullable=False),
    sa.Column("tree", sa.LargeBinary, nullable=False),
    sa.Column("geometry", sa.LargeBinary, nullable=False),
    sqlite_autoincrement=True,
)

# A span is marked `changed` along with its articles, so the next run finishes what an interrupted one began.
spans = sa.Table(
    "spans",
    metadata,
    sa.Column("span", sa.Text, primary_key=True),
    sa.Column("build_id", sa.Integer),
    sa.Column("changed", sa.Boolean, nullable=False),
)

story_days = sa.Table(
    "story_days",
    metadata,
    sa.Column("story_id", sa.Text, primary_key=True),
    sa.Column("day", sa.Text, primary_key=True, index=True),
    sa.Column("size", sa.Integer, nullable=False),
)

story_aliases = sa.Table(
    "story_aliases",
    metadata,
    sa.Column("old_id", sa.Text, primary_key=True),
    sa.Column("story_id", sa.Text, nullable=False, index=True),
)

# What each day's stories were about, for the days around it to be matched against.
profiles = sa.Table(
    "profiles",
    metadata,
    sa.Column("day", sa.Text, primary_key=True),
    sa.Column("leading", sa.Boolean, primary_key=True),
    sa.Column("space", sa.Text, nullable=False),
    sa.Column("profiles", sa.LargeBinary, nullable=False),
)

edits = sa.Table(
    "edits",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("first_day", sa.Text, nullable=False),
    sa.Column("last_day", sa.Text, nullable=False, index=True),
    sa.Column("action", sa.Text, nullable=False),
    sa.Column("uids", sa.JSON, nullable=False),
    sa.Column("to", sa.JSON, nullable=False),
    sa.Column("label", sa.Text),
    sa.Column("undoes", sa.Integer),
    sa.Column("seen_until", Instant),
    sa.Column("partial", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("editor", sa.Text, nullable=False),
    sa.Column("at", Instant, nullable=False),
    sqlite_autoincrement=True,
)

editions = sa.Table(
    "editions",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("span", sa.Text, nullable=False, index=True),
    sa.Column("build_id", sa.Integer, sa.ForeignKey("builds.id"), nullable=False),
    sa.Column("cut", sa.JSON, nullable=False),
    sa.Column("last_edit", sa.Integer, nullable=False),
    sa.Column("editor", sa.Text, nullable=False),
    sa.Column("at", Instant, nullable=False),
    sqlite_autoincrement=True,
)

# An edition's stories as they were published: their ids, and the uids of their articles on each earlier day.
edition_stories = sa.Table(
    "edition_stories",
    metadata,
    sa.Column("edition_id", sa.Integer, sa.ForeignKey("editions.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("aliases", sa.JSON, nullable=False),
    sa.Column("earlier", sa.JSON, nullable=False),
)

runs = sa.Table(
    "runs",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("started_at", Instant, nullable=False),
    sa.Column("ended_at", Instant),
    sa.Column("outcome", sa.Text, nullable=False),
    sa.Column("summary", sa.Text, nullable=False),
    sqlite_autoincrement=True,
)

sources = sa.Table(
    "sources",
    metadata,
    sa.Column("location", sa.Text, primary_key=True),
    sa.Column("format", sa.Text, nullable=False),
    sa.Column("first_tried", Instant, nullable=False),
    sa.Column("last_tried", Instant, nullable=False),
    sa.Column("last_success", Instant),
    sa.Column("last_new", Instant),
    sa.Column("quiet_after_hours", sa.Double),
    sa.Column("read", sa.Integer, nullable=False),
    sa.Column("added", sa.Integer, nullable=False),
    sa.Column("total", sa.Integer, nullable=False),
    sa.Column("rejected", sa.Integer, nullable=False),
    sa.Column("error", sa.Text),
    sa.Column("stamps", sa.JSON, nullable=False),
)

rejects = sa.Table(
    "rejects",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("location", sa.Text, nullable=False, index=True),
    sa.Column("at", Instant, nullable=False),
    sa.Column("place", sa.Text, nullable=False),
    sa.Column("cause", sa.Text, nullable=False),
    sa.Column("raw", sa.Text, nullable=False),
)

users = sa.Table(
    "users",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("role", sa.Text, nullable=False),
    sa.Column("password_hash", sa.Text, nullable=False),
)

tokens = sa.Table(
    "tokens",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False, unique=True),
    sa.Column("created_at", Instant, nullable=False),
)

# Where deliveries go. `id` is a digest, since an address may hold a secret. What was built or published before the
# place was configured is not owed to it.
places = sa.Table(
    "places",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("after_build", sa.Integer, nullable=False),
    sa.Column("after_edition", sa.Integer, nullable=False),
    sa.Column("paused_until", Instant),
)

# One row for a place and a span, and no content: that is read afresh at every try.
deliveries = sa.Table(
    "deliveries",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("place", sa.Text, nullable=False),
    sa.Column("span", sa.Text, nullable=False),
    sa.Column("settled", sa.Text),
    sa.Column("digest", sa.Text),
    sa.Column("key", sa.Text),
    sa.Column("changed_at", Instant),
    sa.Column("tries", sa.Integer, nullable=False),
    sa.Column("tried_at", Instant),
    sa.Column("sent_at", Instant),
    sa.Column("error", sa.Text),
    sa.Column("notes", sa.JSON, nullable=False),
    sa.UniqueConstraint("place", "span", name="uq_deliveries_place_span"),
    sqlite_autoincrement=True,
)

# The articles that a delivery has ever carried, so that the place can be told when one is taken back.
delivered = sa.Table(
    "delivered",
    metadata,
    sa.Column("uid", sa.Text, sa.ForeignKey("articles.uid", ondelete="CASCADE"), primary_key=True),
    sa.Column("delivery_id", sa.Integer, primary_key=True, autoincrement=False),
    sqlite_with_rowid=False,
)

drafts = sa.Table(
    "drafts",
    metadata,
    sa.Column("mark", sa.Text, primary_key=True),
    sa.Column("place", sa.Text, nullable=False),
    sa.Column("span", sa.Text, nullable=False, index=True),
    sa.Column("draft", sa.JSON, nullable=False),
)

settings = sa.Table(
    "settings",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("value", sa.Text, nullable=False),
)
