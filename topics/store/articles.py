"""Stored articles, and the keys by which arrivals find them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date, datetime, timedelta
from typing import Any

import sqlalchemy as sa

from topics.article import Article, Filed
from topics.filler.series import pattern
from topics.store.database import batches
from topics.store.tables import article_keys, articles

SERIES_DAYS = 7
_FIELDS = ("title", "id", "source", "url", "published_at", "language", "section", "version", "embargo_until")


def with_keys(connection: sa.Connection, keys: Collection[int]) -> dict[int, list[str]]:
    """The uids that have arrived under each key."""
    found: dict[int, list[str]] = defaultdict(list)
    for some in batches(list(keys)):
        for key, uid in connection.execute(article_keys.select().where(article_keys.c.key.in_(some))):
            found[key].append(uid)
    return found


def by_uid(connection: sa.Connection, uids: Collection[str]) -> dict[str, Filed]:
    """Whole articles, withheld ones too."""
    found = (one for some in batches(list(uids)) for one in _read(connection, articles.c.uid.in_(some)))
    return {one.uid: one for one in found}


def count_on(connection: sa.Connection, first_day: str, last_day: str, since: datetime | None = None) -> int:
    return connection.execute(sa.select(sa.func.count()).where(_within(first_day, last_day, since))).scalar_one()


def on_days(
    connection: sa.Connection, first_day: str, last_day: str, since: datetime | None = None, *, characters: int
) -> list[Filed]:
    """The articles that are not withdrawn, with the first `characters` of their bodies."""
    return _read(connection, _within(first_day, last_day, since), sa.func.substr(articles.c.body, 1, characters))


def _within(first_day: str, last_day: str, since: datetime | None) -> sa.ColumnElement[bool]:
    # Not IS NULL, for which SQLite would leave the index of days for that of withdrawals.
    chosen = articles.c.day.between(first_day, last_day) & (sa.case((articles.c.withdrawn_at.is_(None), 1)) == 1)
    return chosen & (sa.func.coalesce(articles.c.published_at, articles.c.first_seen) > since) if since else chosen


def _read(connection: sa.Connection, which: sa.ColumnElement[bool], body: Any = articles.c.body) -> list[Filed]:
    columns = (articles.c[name] for name in ("uid", "first_seen", "story_id", "withdrawn_at", *_FIELDS))
    return [
        Filed(uid, Article(body=text, withdrawn=bool(gone), **dict(zip(_FIELDS, rest, strict=True))), seen, story_id)
        for text, uid, seen, story_id, gone, *rest in connection.execute(sa.select(body, *columns).where(which))
    ]


def add(connection: sa.Connection, new: Sequence[Filed], days: Sequence[str]) -> None:
    rows = [
        _row(one.article, one.first_seen) | {"uid": one.uid, "day": day, "first_seen": one.first_seen}
        for one, day in zip(new, days, strict=True)
    ]
    for some in batches(rows):
        connection.execute(articles.insert(), some)


def revise(connection: sa.Connection, revised: Sequence[Filed], now: datetime) -> set[str]:
    """Store corrections, which keep their uid and day. Returns those days."""
    days = set()
    for one in revised:
        update = articles.update().where(articles.c.uid == one.uid).values(_row(one.article, now))
        days.add(connection.execute(update.returning(articles.c.day)).scalar_one())
    return days


def add_keys(connection: sa.Connection, keys: Iterable[tuple[int, str]]) -> None:
    for some in batches([{"key": key, "uid": uid} for key, uid in sorted(keys)]):
        connection.execute(article_keys.insert(), some)


def _row(article: Article, now: datetime) -> dict[str, Any]:
    return {name: getattr(article, name) for name in _FIELDS} | {
        "body": article.body,
        "withdrawn_at": now if article.withdrawn else None,
        "pattern": pattern(article.source, article.title)[0],
    }


def repeated_patterns(connection: sa.Connection, first_day: str, last_day: str) -> dict[int, int]:
    """For each headline pattern of these days, the number of days in the week before on which it ran."""
    earlier = articles.alias()
    since = (date.fromisoformat(first_day) - timedelta(SERIES_DAYS)).isoformat()
    own = sa.select(articles.c.pattern).where(articles.c.day.between(first_day, last_day))
    query = sa.select(earlier.c.pattern, sa.func.count(earlier.c.day.distinct())).group_by(earlier.c.pattern)
    query = query.where(earlier.c.day >= since, earlier.c.day < first_day, earlier.c.pattern.in_(own))
    return dict(connection.execute(query).all())
