"""Articles: a day's, one by its uid, and those that match a search."""

from typing import Any

import numpy as np
import sqlalchemy as sa
from flask import Blueprint, Response
from pydantic import Field

from topics.build import Kind
from topics.day import Day
from topics.errors import NotFoundError
from topics.export import article_entry
from topics.search import MAX_QUERY, matching
from topics.store.tables import articles
from webui.api.answers import answer, next_offset
from webui.api.asking import Page, Query, asked, public_day
from webui.context import stored_days

blueprint = Blueprint("articles", __name__)


class SearchQuery(Page):
    q: str = Field(min_length=1, max_length=MAX_QUERY)
    day: str = "latest"


@blueprint.get("/days/<day>/articles")
def of_day(day: str) -> Response:
    page, found = asked(Page), public_day(day)
    return _listed(found, found.shown, page)


@blueprint.get("/search")
def search() -> Response:
    query = asked(SearchQuery)
    day = public_day(query.day)
    return _listed(day, matching(day, query.q), query)


@blueprint.get("/articles/<uid>")
def article(uid: str) -> Response:
    asked(Query)
    days = stored_days()
    # The text is read before the day, so an embargo that came with it is already known when the day is asked.
    with days.database.read() as connection:
        query = sa.select(articles.c.day, articles.c.body).where(articles.c.uid == uid)
        stored = connection.execute(query).first() if uid.isprintable() else None
    try:
        if stored and (row := (day := days.open(stored.day)).build.row_of.get(uid)) is not None and day.shown[row]:
            return answer(entries(day, np.array([row]))[0] | {"day": stored.day, "body": stored.body})
    except NotFoundError:  # its day is not built yet
        pass
    raise NotFoundError("there is no such article")


def entries(day: Day, rows: np.ndarray) -> list[dict[str, Any]]:
    """Each with its story, and with the first copy of its text that may be shown."""
    build, shown = day.build, np.flatnonzero(day.shown)
    leaves, first = np.unique(build.leaf[shown], return_index=True)
    originals = shown[first[np.searchsorted(leaves, build.leaf[rows])]]
    return [
        article_entry(build, row, None if original == row else build.uid[original])
        | {"story_id": None if day.kind[row] == Kind.FILLER else day.story_id(row)}
        for row, original in zip(rows.tolist(), originals.tolist(), strict=True)
    ]


def newest_first(day: Day, mask: np.ndarray) -> np.ndarray:
    rows = np.flatnonzero(mask)
    return rows[np.lexsort((day.build.seniority[rows], -day.build.published[rows]))]


def _listed(day: Day, mask: np.ndarray, page: Page) -> Response:
    rows = newest_first(day, mask)
    document = {"day": day.span, "articles": entries(day, rows[page.offset :][: page.limit])}
    return answer(document, following=next_offset(page.offset, page.limit, len(rows)), total=len(rows))
