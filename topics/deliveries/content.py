"""What a place may be given of a span, now."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import sqlalchemy as sa

from topics.config import Delivery
from topics.day import Day
from topics.export import export
from topics.formats import FORMATS
from topics.store import deliveries
from topics.store.database import batches
from topics.store.days import Days
from topics.store.edits import hidden_uids
from topics.store.tables import articles

TOP_TOPICS = 10
# Every article of the bundled sample ends with one of these, and links to a domain that is reserved for examples.
SAMPLE_ENDINGS = ("(Fictional sample article.)", "（虚构示例文章。）")
SAMPLE_LINK = ".example/"


@dataclass(frozen=True)
class Content:
    """`export` also lists, under `removed`, what the place once got and must now take down. `unseen` are all the
    articles that it may not have, and `renamed` the ids of the topics that an editor has labelled."""

    export: dict[str, Any]
    unseen: set[str]
    renamed: set[str]

    @property
    def uids(self) -> list[str]:
        entries = [article for topic in self.export["topics"] for article in topic["articles"]] + self.export["noise"]
        return [article["uid"] for article in entries]


def content(days: Days, place: Delivery, record: deliveries.Record) -> Content:
    day = days.open(record.span, published=True)
    with days.database.read() as connection:
        if sample := _sample(connection, day):
            day = replace(day, withheld=day.withheld | sample)
        build = day.build
        unseen = {build.uid[row] for row in np.flatnonzero(~day.shown).tolist()} | day.withheld
        unseen |= hidden_uids(connection) - build.row_of.keys()  # given before an older build was published
        removed = deliveries.taken_back(connection, record, unseen)
    topics = day.cut()
    renamed: set[str] = set()
    document: dict[str, Any]
    if place.kind == "wordpress":
        chosen = _pinned(day) if _pinned(_with_nothing_withheld(day)) else TOP_TOPICS
        document = export(topics, limit=chosen) | {"noise": []}
        renamed = {topic.id for topic in topics.page(limit=chosen) if topic.renamed}
    else:
        document = export(topics) | ({} if FORMATS[place.format].has_noise else {"noise": []})
    return Content(document | {"removed": removed}, unseen, renamed)


def _pinned(day: Day) -> int:
    return sum(topic.pinned for topic in day.cut().page(limit=sum(edit.action == "pin" for edit in day.edits)))


def _with_nothing_withheld(day: Day) -> Day:
    """So that the loss of the only pinned topic does not bring ten drafts that nobody chose."""
    return replace(day, withheld=frozenset(), edits=[edit for edit in day.edits if edit.action != "hide"])


def _sample(connection: sa.Connection, day: Day) -> set[str]:
    suspects = [uid for uid, url in zip(day.build.uid, day.build.url, strict=True) if SAMPLE_LINK in (url or "")]
    marked = sa.select(articles.c.uid).where(sa.or_(*(articles.c.body.endswith(ending) for ending in SAMPLE_ENDINGS)))
    return {uid for some in batches(suspects) for uid in connection.scalars(marked.where(articles.c.uid.in_(some)))}
