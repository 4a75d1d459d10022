"""The one JSON shape that `export`, `cluster` and the API give."""

import math
from datetime import UTC, datetime
from typing import Any

from topics.build import Build
from topics.ranking import Topic, Topics

SCHEMA_VERSION = 1


def export(topics: Topics, *, offset: int = 0, limit: int | None = None) -> dict[str, Any]:
    """With a `limit`, that many topics from `offset` on; the noise comes with the last page."""
    day = topics.day
    cut: dict[str, Any] = {"kind": topics.cut.kind, "height": topics.height}
    if day.edition and topics.cut is day.edition.cut:
        cut |= {"kind": "published", "published_at": day.edition.at.isoformat(timespec="seconds")}
    is_last_page = limit is None or offset + limit >= len(topics)
    return {
        "schema_version": SCHEMA_VERSION,
        "day": day.span,
        "cut": cut,
        "topics": [topic_entry(day.build, topic) for topic in topics.page(offset, limit)],
        "noise": [noise_entry(topics, row) for row in topics.noise.tolist()] if is_last_page else [],
    }


def topic_entry(build: Build, topic: Topic) -> dict[str, Any]:
    originals: dict[int, int] = {}
    articles = []
    for row, leaf in zip(topic.rows, build.leaf[topic.rows].tolist(), strict=True):
        original = originals.setdefault(leaf, row)
        articles.append(article_entry(build, row, None if original == row else build.uid[original]))
    return {
        "id": topic.id,
        "story_id": topic.story_id,
        "status": topic.status,
        "label": topic.label,
        "keywords": topic.keywords,
        "size": len(topic.rows),
        "outlets": topic.outlets,
        "pinned": topic.pinned,
        "days": [{"day": day, "size": size} for day, size in sorted(topic.days.items())],
        "articles": articles,
    }


def noise_entry(topics: Topics, row: int) -> dict[str, Any]:
    kind, reason = topics.verdict(row)
    story_id = None if kind == "filler" else topics.day.story_id(row)
    return article_entry(topics.day.build, row) | {"kind": kind, "reason": reason, "story_id": story_id}


def article_entry(build: Build, row: int, copy_of: str | None = None) -> dict[str, Any]:
    published = float(build.published[row])
    return {
        "id": build.id[row],
        "uid": build.uid[row],
        "title": build.title[row],
        "url": build.url[row],
        "source": build.source[row],
        "published_at": None if math.isnan(published) else datetime.fromtimestamp(published, UTC).isoformat(),
        "language": build.language[row],
        "section": build.section[row],
        "copy_of": copy_of,
    }
