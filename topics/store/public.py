"""The stored days as the world outside the newsroom may know them, found without reading every tree."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

import sqlalchemy as sa

from topics.build import LAST_24_HOURS
from topics.errors import NotFoundError
from topics.store.days import Days
from topics.store.tables import articles, builds, editions, edits, spans


@dataclass(frozen=True)
class Standing:
    """What settles a span's export: its edition, or else its build; the changes; and what is withheld.

    `state` changes whenever one of them does. `size` counts the build's articles, all shown if it is `untouched`.
    """

    span: str
    build_id: int
    edition_id: int | None
    published_at: datetime | None
    size: int
    untouched: bool
    state: str


def standings(connection: sa.Connection) -> dict[str, Standing]:
    """Newest first, led by the last 24 hours."""
    newest = sa.select(sa.func.max(editions.c.id)).group_by(editions.c.span)
    published = {row.span: row for row in connection.execute(editions.select().where(editions.c.id.in_(newest)))}
    sizes = dict(connection.execute(sa.select(builds.c.id, builds.c.size)).all())
    reach = (edits.c.first_day, edits.c.last_day)
    changes = connection.execute(sa.select(*reach, sa.func.max(edits.c.id)).group_by(*reach)).all()
    withheld: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for reason, condition in withholding().items():
        for day, uid in connection.execute(sa.select(articles.c.day, articles.c.uid).where(condition)):
            withheld[day].append((uid, reason))
            withheld[LAST_24_HOURS].append((uid, reason))

    found = {}
    built = sa.select(spans.c.span, spans.c.build_id).where(spans.c.build_id.is_not(None))
    for span, current in sorted(connection.execute(built), reverse=True):
        edition = published.get(span)
        build_id, edition_id, at = (edition.build_id, edition.id, edition.at) if edition else (current, None, None)
        change = max((id for first, last, id in changes if span == LAST_24_HOURS or first <= span <= last), default=0)
        state = hashlib.sha256(repr((build_id, edition_id, change, sorted(withheld[span]))).encode()).hexdigest()
        found[span] = Standing(span, build_id, edition_id, at, sizes[build_id], not (change or withheld[span]), state)
    return found


def withholding() -> dict[str, sa.ColumnElement[bool]]:
    """The reasons for which a source keeps an article back now, each with its condition."""
    return {
        "embargoed": articles.c.embargo_until > datetime.now(UTC),
        "withdrawn": articles.c.withdrawn_at > datetime.fromtimestamp(0, UTC),
    }


def embargoed_spans(days: Days) -> set[str]:
    """The spans that may hold an article under embargo."""
    with days.database.read() as connection:
        found = set(connection.scalars(sa.select(articles.c.day).where(withholding()["embargoed"])))
    return found | {LAST_24_HOURS} if found else found


def public_days(days: Days) -> Iterator[tuple[Standing, int]]:
    """Each span that has something to show, with the number of articles that it shows."""
    listed = {span.span for span in days.spans()}
    with days.database.read() as connection:
        found = standings(connection)
    for span, standing in found.items():
        if span in listed and (size := standing.size if standing.untouched else _shown(days, standing)):
            yield standing, size


def latest_public(days: Days) -> str:
    """The newest day that is not in the future and has something to show."""
    today = datetime.now(days.config.timezone).date().isoformat()
    for standing, _ in public_days(days):
        if standing.span != LAST_24_HOURS and standing.span <= today:
            return standing.span
    raise NotFoundError("no day has any articles yet")


@lru_cache(maxsize=4096)
def _shown(days: Days, standing: Standing) -> int:
    return int(days.open(standing.span, published=True).shown.sum())
