"""An export as the bytes of each format."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

import orjson

from topics.ninjs import ninjs, ninjs_1
from topics.spreadsheet import spreadsheet_csv

Export = dict[str, Any]
_TOPIC = ("rank", "topic_id", "story_id", "status", "label", "keywords", "size", "outlets", "pinned")
_ARTICLE = ("id", "uid", "title", "url", "source", "published_at", "language", "section", "copy_of", "reason")
COLUMNS = ("day", "kind", *_TOPIC, *_ARTICLE)


class Format(NamedTuple):
    """`write` takes an export and the time of that version of it."""

    write: Callable[[Export, datetime], bytes]
    suffix: str
    media_type: str
    has_noise: bool


def _json(value: Export) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE)


def _csv(export: Export) -> bytes:
    return spreadsheet_csv([COLUMNS, *(list(row.values()) for row in article_rows(export))])


def article_rows(export: Export) -> Iterator[dict[str, Any]]:
    """One for each article, with all of `COLUMNS`."""
    return ({column: row.get(column) for column in COLUMNS} | {"day": export["day"]} for row in _entries(export))


def _entries(export: Export) -> Iterator[dict[str, Any]]:
    for rank, topic in enumerate(export["topics"], 1):
        own = {"kind": "topic", "rank": rank, "topic_id": topic["id"], "keywords": "; ".join(topic["keywords"])}
        shared = topic | own
        yield from (shared | article for article in topic["articles"])
    yield from export["noise"]
    yield from (article | {"kind": "removed"} for article in export.get("removed", ()))


FORMATS = {
    "json": Format(lambda export, _: _json(export), ".json", "application/json", True),
    "ninjs": Format(lambda export, at: _json(ninjs(export, at)), ".ninjs.json", "application/json", False),
    "ninjs-1.6": Format(lambda export, at: _json(ninjs_1(export, at)), ".ninjs-1.6.json", "application/json", False),
    "csv": Format(lambda export, _: _csv(export), ".csv", "text/csv; charset=utf-8", True),
}
