"""A story's headline on each of its days."""

import re
from collections import Counter
from collections.abc import Collection

import sqlalchemy as sa

from topics.store import stories
from topics.store.tables import articles

CANDIDATES = 200
_WORDS = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]{4,}")


def headlines(
    connection: sa.Connection, story_id: str, days: Collection[str], withheld: Collection[str], language: str
) -> dict[str, tuple[str, str]]:
    """The uid and title of each day's most typical article, in `language` if there is one."""
    unseen = stories.hidden(connection, [story_id]).union(withheld)
    query = sa.select(articles.c.uid, articles.c.title, articles.c.language).where(articles.c.story_id == story_id)
    found = {}
    for day in days:
        of_day = connection.execute(query.where(articles.c.day == day).order_by(articles.c.uid).limit(CANDIDATES))
        if rows := [row for row in of_day if row.uid not in unseen and row.title]:
            found[day] = _typical([row for row in rows if row.language == language] or rows)
    return found


def _typical(rows: list[sa.Row]) -> tuple[str, str]:
    words = [set(_WORDS.findall(row.title.casefold())) for row in rows]
    counts = Counter(word for some in words for word in some)
    scores = [sum(counts[word] - 1 for word in some) / (len(some) + 4) for some in words]
    best = rows[scores.index(max(scores))]
    return best.uid, best.title
