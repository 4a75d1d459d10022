"""Which story each article is in, how stories run over days, and what became of merged ones."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

import sqlalchemy as sa

from topics.store.database import batches
from topics.store.edits import standing
from topics.store.tables import articles, story_aliases, story_days


def resolve(connection: sa.Connection, story_id: str) -> str:
    """The id under which a story now runs."""
    return aliases(connection, [story_id]).get(story_id, story_id)


def aliases(connection: sa.Connection, story_ids: Collection[str]) -> dict[str, str]:
    """The present id of each of these stories that has been merged into another."""
    found: dict[str, str] = {}
    for ids in batches(list(set(story_ids))):
        found.update(connection.execute(story_aliases.select().where(story_aliases.c.old_id.in_(ids))).all())
    return found


def days_of(connection: sa.Connection, story_id: str) -> list[str]:
    query = sa.select(story_days.c.day).where(story_days.c.story_id == story_id).order_by(story_days.c.day)
    return list(connection.scalars(query))


def running(connection: sa.Connection, day: str) -> set[str]:
    """The stories of this day that run on another day too."""
    return set(connection.scalars(_running(day, day)))


def _running(first_day: str, last_day: str) -> sa.Select:
    here, other = story_days.alias(), story_days.alias()
    return sa.select(here.c.story_id).where(
        here.c.day.between(first_day, last_day),
        sa.exists().where(other.c.story_id == here.c.story_id, other.c.day != here.c.day),
    )


def history(
    connection: sa.Connection, first_day: str, last_day: str, withheld: Collection[str]
) -> dict[str, dict[str, int]]:
    """Articles by day, less the withheld and hidden, for each story of these days that has more than one day."""
    unseen: Counter[tuple[str, str]] = Counter()
    for uids in batches(list(hidden(connection, _running(first_day, last_day)).union(withheld))):
        query = sa.select(articles.c.story_id, articles.c.day).where(articles.c.uid.in_(uids))
        unseen.update((story_id, day) for story_id, day in connection.execute(query))
    found: dict[str, dict[str, int]] = defaultdict(dict)
    sizes = story_days.select().where(story_days.c.story_id.in_(_running(first_day, last_day)))
    for story_id, day, size in connection.execute(sizes):
        if size > unseen[story_id, day]:
            found[story_id][day] = size - unseen[story_id, day]
    return dict(found)


def earlier(connection: sa.Connection, day: str) -> dict[str, dict[str, list[str]]]:
    """For each story of this day, the uids of its articles on each day before, less the hidden."""
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    own = _running(day, day)
    unseen = hidden(connection, own)
    query = sa.select(articles.c.story_id, articles.c.day, articles.c.uid).where(articles.c.story_id.in_(own))
    for story_id, its_day, uid in connection.execute(query):
        if its_day < day and uid not in unseen:
            found[story_id][its_day].append(uid)
    return found


def hidden(connection: sa.Connection, story_ids: sa.Select | list[str]) -> set[str]:
    """The hidden articles of these stories, with their late reprints and the late arrivals in a day hidden whole."""
    hide_of = {uid: edit for edit in standing(connection, "hide") for uid in edit.uids}
    touched: set[tuple[str, str]] = set()
    for uids in batches(list(hide_of)):
        query = sa.select(articles.c.story_id, articles.c.day).where(articles.c.uid.in_(uids))
        query = query.where(articles.c.story_id.in_(story_ids))
        touched.update((story_id, day) for story_id, day in connection.execute(query))
    found: set[str] = set()
    for story_id, day in touched:
        query = sa.select(articles.c.uid, articles.c.first_seen, articles.c.title).where(articles.c.day == day)
        members = connection.execute(query.where(articles.c.story_id == story_id)).all()
        named = {one.uid: one.title for one in members if one.uid in hide_of}
        last = max((hide_of[uid] for uid in named), key=lambda edit: edit.id)
        late = {one.uid: one.title for one in members if one.first_seen > last.horizon}
        is_whole = not last.partial and len(named | late) == len(members)
        titles = set(named.values())
        found.update(named, (uid for uid, title in late.items() if is_whole or title in titles))
    return found


def assign(connection: sa.Connection, day: str, story_of: Mapping[str, str], merged: Mapping[str, str]) -> None:
    """Put the day's articles in their stories. `merged` maps each story that has ended to the one that took it in."""
    stored = sa.select(articles.c.uid, articles.c.story_id).where(articles.c.day == day)
    changed = [
        {"article": uid, "story": story_of.get(uid)}
        for uid, story_id in connection.execute(stored)
        if story_id != story_of.get(uid)
    ]
    if changed:
        update = articles.update().where(articles.c.uid == sa.bindparam("article"))
        connection.execute(update.values(story_id=sa.bindparam("story")), changed)
    sizes = Counter(story_of.values())
    connection.execute(story_days.delete().where(story_days.c.day == day))
    if sizes:
        rows = [{"story_id": story_id, "day": day, "size": size} for story_id, size in sizes.items()]
        connection.execute(story_days.insert(), rows)
    revived = aliases(connection, sizes)  # a story that was merged away and has split off again
    connection.execute(story_aliases.delete().where(story_aliases.c.old_id.in_(revived)))
    for old_id, story_id in merged.items():
        _merge(connection, old_id, story_id)


def _merge(connection: sa.Connection, old_id: str, story_id: str) -> None:
    connection.execute(story_aliases.update().where(story_aliases.c.story_id == old_id).values(story_id=story_id))
    connection.execute(story_aliases.insert().values(old_id=old_id, story_id=story_id))
    if connection.execute(articles.update().where(articles.c.story_id == old_id).values(story_id=story_id)).rowcount:
        connection.execute(story_days.delete().where(story_days.c.story_id.in_([old_id, story_id])))
        sizes = sa.select(articles.c.story_id, articles.c.day, sa.func.count()).where(articles.c.story_id == story_id)
        sizes = sizes.group_by(articles.c.story_id, articles.c.day)
        connection.execute(story_days.insert().from_select(["story_id", "day", "size"], sizes))
