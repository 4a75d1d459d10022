"""Topics and articles as the templates show them."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby

import numpy as np

from topics.ranking import Topic
from webui.explorer.view import View

HOURS, SPARK_HEIGHT = 24, 24
REPRINTS = 50


@dataclass(frozen=True)
class Line:
    """One article. `url` is None unless it is a web address. `reprints` are the first of its `copies`."""

    row: int
    uid: str
    title: str
    url: str | None
    source: str
    language: str
    at: datetime | None
    embargo: datetime | None
    reprints: list["Line"]
    copies: int


@dataclass(frozen=True)
class Card:
    """`within` is a headline to show under the label: a broad topic's lead, or one that search and filters found."""

    topic: Topic
    size: int
    sparkline: str
    hits: int
    within: Line | None
    age: int
    rising: bool
    missed: bool
    embargoed: int


def line(view: View, row: int, reprints: Sequence[int] = ()) -> Line:
    build = view.day.build
    url, published = build.url[row], float(build.published[row])
    return Line(
        row=row,
        uid=build.uid[row],
        title=build.title[row] or build.headline[row],
        url=url if url and re.match(r"https?://", url, re.IGNORECASE) else None,
        source=build.source[row],
        language=build.language[row],
        at=None if math.isnan(published) else datetime.fromtimestamp(published, UTC),
        embargo=view.day.embargoed.get(build.uid[row]),
        reprints=[line(view, reprint) for reprint in reprints[:REPRINTS]],
        copies=len(reprints),
    )


def texts(view: View, rows: list[int]) -> list[list[int]]:
    """Rows in reading order, as one list for each text and its reprints. Those that match come first."""
    leaf, matches = view.day.build.leaf, view.shortlist.matches
    found = [list(copies) for _, copies in groupby(rows, lambda row: leaf[row])]
    return sorted(found, key=lambda copies: not matches[copies].any()) if view.narrowing else found


def lines(view: View, some_texts: list[list[int]]) -> list[Line]:
    return [line(view, copies[0], copies[1:]) for copies in some_texts]


def cards(view: View, ranks: Iterable[int]) -> list[Card]:
    shortlist, found = view.shortlist, []
    for topic in view.topics.describe(ranks):
        rows = np.array(topic.rows)
        matches = rows[shortlist.matches[rows]]
        says_more = len(matches) and (matches[0] != rows[0] or topic.broad or (topic.renamed and view.narrowing))
        found.append(
            Card(
                topic=topic,
                size=len(rows),
                sparkline=_sparkline(view.day.build.published[rows] - view.start),
                hits=len(matches),
                within=line(view, int(matches[0])) if says_more else None,
                age=sum(view.span == "last24" or day <= view.span for day in topic.days),
                rising=bool(shortlist.rise[topic.rank]),
                missed=shortlist.has_own and bool(shortlist.is_missed[topic.rank]),
                embargoed=int(view.embargoed[rows].sum()),
            )
        )
    return found


def coverage(view: View, topic: Topic) -> list[tuple[str, int]]:
    """Each outlet with its number of articles, most first."""
    build = view.day.build
    names = {int(build.outlet[row]): build.source[row] for row in topic.rows}
    return [(names[outlet], count) for outlet, count in Counter(build.outlet[topic.rows].tolist()).most_common()]


def _sparkline(seconds: np.ndarray) -> str:
    """An SVG path with a bar for each hour."""
    hours = np.clip(seconds[~np.isnan(seconds)] // 3600, 0, HOURS - 1).astype(int)
    counts = np.bincount(hours, minlength=HOURS).tolist()
    scale = SPARK_HEIGHT / max(*counts, 4)
    return "".join(
        f"M{3 * hour + 1} {SPARK_HEIGHT}v-{max(count * scale, 1):.0f}" for hour, count in enumerate(counts) if count
    )
