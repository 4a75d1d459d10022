"""Build each span whose articles have changed: compute outside any transaction, then swap in a short one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial

import sqlalchemy as sa

from topics.article import Article, Filed
from topics.build import LAST_24_HOURS
from topics.config import Config
from topics.embedding.cache import Embedder, Spread
from topics.embedding.encoder import encoder_for
from topics.errors import NewstreeError
from topics.filler.newsroom import Lessons
from topics.growing import Grown, check_size, grow
from topics.progress import Progress
from topics.store import articles, builds, edits, profiles, stories, vectors
from topics.store.database import Database
from topics.stories import follow
from topics.text.cleaning import WINDOWS
from topics.workers import workers

MOST_MARKS = 2000


@dataclass(frozen=True)
class Order:
    """All that growing a span takes, so that it can be done on a machine with no database."""

    span: str
    days: tuple[str, str]
    filed: list[Filed]
    lessons: Lessons
    known: dict[bytes, bytes] = field(default_factory=dict)


class Builder:
    """After `run`, `built` lists the spans, `refused` says why any were not, and `embedded` counts new vectors."""

    def __init__(self, database: Database, config: Config, progress: Progress) -> None:
        self.database, self.config, self.progress = database, config, progress
        self.built: list[str] = []
        self.refused: list[str] = []
        self.embedded = 0
        self._latest: tuple[set[str], Grown] | None = None

    def run(self, spans: list[str]) -> None:
        days = [span for span in spans if span != LAST_24_HOURS]
        with workers(self.config.dask_scheduler) as spread:
            if self.config.dask_scheduler and len(days) > 1:
                results = spread(partial(_grow_elsewhere, self.config), self._orders(days, with_vectors=True))
            else:
                results = ((order.span, self._grow(order, spread), {}) for order in self._orders(days))
            for day, grown, new in results:
                self._save_vectors(day, new)
                self._store_day(day, grown)
                self.progress("Building days", len(self.built), len(days))
            for order in self._orders([span for span in spans if span == LAST_24_HOURS]):
                same = self._latest and self._latest[0] == {one.uid for one in order.filed}
                grown = self._latest[1] if self._latest and same else self._grow(order, spread)
                with self.database.write() as connection:
                    builds.swap(connection, order.span, order.days, grown.build, grown.geometry)
                self.built.append(order.span)

    def _orders(self, spans: list[str], *, with_vectors: bool = False) -> Iterator[Order]:
        for span in spans:
            days, since = (span, span), None
            if span == LAST_24_HOURS:
                now = datetime.now(self.config.timezone)
                since = (now.astimezone(UTC) - timedelta(days=1)).astimezone(now.tzinfo)
                days = since.date().isoformat(), now.date().isoformat()
            with self.database.read() as connection:
                try:
                    check_size(articles.count_on(connection, *days, since), self.config, span)
                except NewstreeError as error:
                    self.refused.append(str(error))
                    continue
                filed = articles.on_days(connection, *days, since, characters=WINDOWS[-1] + 1)
                lessons = Lessons(articles.repeated_patterns(connection, *days), *_marks(connection, days[0]))
                known = vectors.of_day(connection, span) if with_vectors else {}
            if filed:
                yield Order(span, days, filed, lessons, known)
            else:
                with self.database.write() as connection:
                    builds.keep(connection, span)

    def _grow(self, order: Order, spread: Spread) -> Grown:
        embed = None
        if self.config.method != "tfidf":
            load, save = partial(vectors.load, self.database), partial(self._save_vectors, order.days[1])
            embed = Embedder(self.config.model, load, save, spread=spread, progress=self.progress)
        return grow(order.filed, self.config, embed, order.lessons)

    def _save_vectors(self, day: str, new: dict[bytes, bytes]) -> None:
        vectors.save(self.database, day, new)
        self.embedded += len(new)

    def _store_day(self, day: str, grown: Grown) -> None:
        space = "" if self.config.method == "tfidf" else encoder_for(self.config.model).fingerprint
        with self.database.read() as connection:
            past, running = profiles.around(connection, day, space), stories.running(connection, day)
        followed = follow(grown, past, running)
        build = followed.build
        with self.database.write() as connection:
            stories.assign(connection, day, dict(zip(build.uid, build.story, strict=True)), followed.merged)
            profiles.save(connection, day, space, followed.profiles, stories.running(connection, day))
            builds.swap(connection, day, (day, day), build, grown.geometry)
        self._latest = set(build.uid), Grown(build, grown.geometry, grown.profiles, grown.group, grown.means)
        self.built.append(day)


def _grow_elsewhere(config: Config, order: Order) -> tuple[str, Grown, dict[bytes, bytes]]:
    new: dict[bytes, bytes] = {}
    embed = None if config.method == "tfidf" else Embedder(config.model, lambda _: order.known, new.update)
    return order.span, grow(order.filed, config, embed, order.lessons), new


def _marks(connection: sa.Connection, day: str) -> tuple[list[Article], list[Article]]:
    """The articles that editors marked as filler on earlier days, and those they rescued. A day's own marks are
    applied when it is cut, where they can be undone at once."""
    verdict = {
        uid: edit.action for edit in edits.standing(connection, "filler", "rescue", before=day) for uid in edit.uids
    }
    found = articles.by_uid(connection, list(verdict)[-MOST_MARKS:])
    marked = [one.article for uid, one in sorted(found.items()) if verdict[uid] == "filler"]
    return marked, [one.article for uid, one in sorted(found.items()) if verdict[uid] == "rescue"]
