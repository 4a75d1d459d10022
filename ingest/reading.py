"""What came of reading one source."""

from dataclasses import dataclass, field

from topics.article import Article


@dataclass(frozen=True, slots=True)
class Reject:
    """A row, item or file that could not be read. `raw` is kept so that it can be repaired."""

    where: str
    cause: str
    raw: str = ""


@dataclass(slots=True)
class Reading:
    """`location` holds no secret, so it may be stored and shown. `error` means that the source as a whole failed.

    `stamps` say what was read (an ETag, a file's digest), so that the next run can pass over what has not changed.
    `completed` counts the teasers left out of `articles` because an earlier run fetched their full text.
    `folder` is the location of the folder or pattern through which a file was found.
    """

    location: str
    format: str = ""
    articles: list[Article] = field(default_factory=list)
    rejects: list[Reject] = field(default_factory=list)
    skipped: int = 0
    completed: int = 0
    error: str | None = None
    unchanged: bool = False
    stamps: dict[str, str] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)
    quiet_after_hours: float | None = None
    folder: str = ""

    @property
    def read(self) -> int:
        return len(self.articles) + self.completed
