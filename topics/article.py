"""An article, as read from a source and as stored."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Article:
    """One piece of news in plain text. Times carry a zone. A withdrawal may have neither title nor body."""

    title: str = ""
    body: str = ""
    id: str | None = None
    source: str = ""
    url: str | None = None
    published_at: datetime | None = None
    language: str | None = None
    section: str | None = None
    version: int | None = None
    embargo_until: datetime | None = None
    withdrawn: bool = False


@dataclass(frozen=True, slots=True)
class Filed:
    """An article that has been given its uid, and its story if its day has been built."""

    uid: str
    article: Article
    first_seen: datetime
    story_id: str | None = None
