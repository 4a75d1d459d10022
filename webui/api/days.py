"""The days, and their topics at any cut."""

from itertools import islice

from flask import Blueprint, Response
from pydantic import Field

from topics.build import LAST_24_HOURS
from topics.cut import Cut
from topics.export import export
from topics.store.public import public_days
from webui.api.answers import answer, next_offset
from webui.api.asking import LARGEST, Count, Flag, Page, Query, asked, public_day
from webui.context import stored_days

blueprint = Blueprint("days", __name__)


class TopicsQuery(Query):
    height: float | None = None
    topics: Count | None = None
    kmeans: Count | None = None
    keep_noise: Flag = "false"
    offset: int = Field(default=0, ge=0, le=LARGEST)
    limit: Count | None = None


@blueprint.get("/days")
def days() -> Response:
    page = asked(Page)
    dated = (found for found in public_days(stored_days()) if found[0].span != LAST_24_HOURS)
    entries = [
        {"day": standing.span, "articles": size, "published_at": at and at.isoformat(timespec="seconds")}
        for standing, size in islice(dated, page.offset, page.offset + page.limit + 1)
        for at in [standing.published_at]
    ]
    following = page.offset + page.limit if len(entries) > page.limit else None
    return answer({"days": entries[: page.limit]}, following=following)


@blueprint.get("/days/<day>/topics")
def topics(day: str) -> Response:
    query = asked(TopicsQuery)
    keep_noise = query.keep_noise in ("true", "1")
    cut = Cut(height=query.height, topics=query.topics, kmeans=query.kmeans, keep_noise=keep_noise)
    chosen = None if cut == Cut() else cut
    found = public_day(day, published=chosen is None).cut(chosen)
    document = export(found, offset=query.offset, limit=query.limit)
    if query.offset and query.offset >= len(found):
        document["noise"] = []  # it came with the last page
    return answer(document, following=next_offset(query.offset, query.limit, len(found)), total=len(found))
