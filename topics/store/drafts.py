"""The WordPress drafts that Newstree has written."""

from dataclasses import asdict, dataclass, field
from typing import Any

import sqlalchemy as sa

from topics.store.tables import drafts


@dataclass(kw_only=True)
class Draft:
    """`mark` stands in the post's markup, so that the post can be found if the answer to its creation is lost.

    `uids` are all its topic's articles, and `listed` those that it names. `stamp` is a digest of the post as Newstree
    left it, `written` one of the wording that it holds, and `sending` one of a wording whose arrival is not yet known.
    """

    mark: str
    span: str
    story_id: str = ""
    uids: list[str] = field(default_factory=list)
    title: str = ""
    renamed: bool = False
    listed: list[dict[str, Any]] = field(default_factory=list)
    post_id: int | None = None
    stamp: str | None = None
    written: str | None = None
    sending: str | None = None


def of_span(connection: sa.Connection, place: str, span: str) -> list[Draft]:
    query = sa.select(drafts.c.draft).where(drafts.c.place == place, drafts.c.span == span).order_by(drafts.c.mark)
    return [Draft(**draft) for draft in connection.scalars(query)]


def save(connection: sa.Connection, place: str, draft: Draft) -> None:
    forget(connection, draft)
    connection.execute(drafts.insert().values(mark=draft.mark, place=place, span=draft.span, draft=asdict(draft)))


def forget(connection: sa.Connection, draft: Draft) -> None:
    connection.execute(drafts.delete().where(drafts.c.mark == draft.mark))
