"""A story over the days on which it ran."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from flask import Blueprint, Response
from pydantic import Field

from topics.build import Kind
from topics.cut import Cut
from topics.day import Day
from topics.errors import NotFoundError
from topics.store import stories
from webui.api.answers import answer
from webui.api.articles import entries, newest_first
from webui.api.asking import Page, asked
from webui.context import stored_days

blueprint = Blueprint("stories", __name__)


class StoryQuery(Page):
    limit: int = Field(default=30, ge=1, le=1000)


@blueprint.get("/stories/<story_id>")
def story(story_id: str) -> Response:
    page = asked(StoryQuery)
    with stored_days().database.read() as connection:
        story_id = stories.resolve(connection, story_id) if story_id.isprintable() else ""
        spans = stories.days_of(connection, story_id)
    found = list(islice(_days(story_id, spans[::-1]), page.offset + page.limit + 1))
    if not found:
        raise NotFoundError("there is no such story")
    document = {"id": story_id, "label": found[0]["label"], "days": found[page.offset :][: page.limit]}
    return answer(document, following=page.offset + page.limit if len(found) > page.offset + page.limit else None)


def _days(story_id: str, spans: list[str]) -> Iterator[dict[str, Any]]:
    for span in spans:
        day = stored_days().open(span)
        ids = {story_id, *(old for old, new in day.aliases.items() if new == story_id)}
        mask = day.shown & (day.kind != Kind.FILLER) & np.array([story in ids for story in day.build.story], bool)
        if mask.any():
            yield _entry(day, mask)


def _entry(day: Day, mask: np.ndarray) -> dict[str, Any]:
    [topic] = day.cut(Cut(keep_noise=True), only=mask).page(limit=1)
    return {
        "day": day.span,
        "label": topic.label,
        "keywords": topic.keywords,
        "size": int(mask.sum()),
        "outlets": len(np.unique(day.build.outlet[mask])),
        "articles": entries(day, newest_first(day, mask)),
    }
