"""A small fictional newsroom for the tests to work in."""

import json
from datetime import UTC, datetime
from pathlib import Path

import sqlalchemy as sa
import yaml

from topics.config import load_config
from topics.cut import Cut
from topics.edits import Edit
from topics.store import editions, edits
from topics.store.days import Days
from topics.store.tables import articles

DAY = "2025-06-10"
FAR = "2999-01-01T00:00:00Z"
STORIES = {
    "ferry": "Ferry Marigold runs aground off Quillon Point and coastguard rescues passengers",
    "budget": "Tarnside council approves library budget after midnight vote by councillors",
    "comet": "Astronomers at Velmont observatory photograph green comet with twin tails",
    "strike": "Bakers union begins bread strike over flour mill wages in Oxcombe",
    "央行": "云浦央行宣布下调存款准备金率 释放长期资金支持实体经济",
}
ANGLES = ["officials say", "witnesses report", "latest update", "full account", "new details"]


def article(story, number, day=DAY, **fields):
    words = STORIES.get(story, story)
    return {
        "id": f"{story}-{number}",
        "title": f"{words}: {ANGLES[number % 5]} {number}",
        "body": f"{words}. " + " ".join(f"{story[:5]}x{number}y{k}" for k in range(4)),
        "source": f"Outlet {number}",
        "url": f"https://outlet{number}.test/{day}/{story}",
        "published_at": f"{day}T0{number % 10}:00:00Z",
    } | fields


def news(day=DAY):
    """Five topics of three articles, and one article that stands alone."""
    lone = article("Beekeeper finds medieval coin hoard", 0, day, id="lone")
    return [article(story, number, day) for story in STORIES for number in range(3)] + [lone]


def ids(export):
    return sorted(one["id"] for one in [a for topic in export["topics"] for a in topic["articles"]] + export["noise"])


class Newsroom:
    def __init__(self, database, cli, jsonl):
        self.database, self.cli, self.jsonl = database, cli, jsonl
        self.last = []
        self.configure()

    def configure(self, *deliveries, **settings):
        Path("config.yaml").write_text(yaml.safe_dump({"method": "tfidf", "deliveries": list(deliveries)} | settings))
        self.days = Days(self.database, load_config())

    def ingest(self, rows=None, status=0):
        """With no rows, a run that finds nothing new."""
        self.last = rows or self.last
        return self.cli("ingest", self.jsonl(self.last), status=status)

    def export(self, *options):
        return json.loads(self.cli("export", *options).stdout)

    def uid(self, own_id):
        with self.database.read() as connection:
            return connection.execute(sa.select(articles.c.uid).where(articles.c.id == own_id)).scalar_one()

    def edit(self, action, *own_ids, **more):
        change = Edit(action=action, uids=list(map(self.uid, own_ids)), editor="ed", at=datetime.now(UTC), **more)
        with self.database.write() as connection:
            return edits.append(connection, change)

    def publish(self, day=DAY, **cut):
        opened = self.days.open(day, editor=True)
        with self.database.write() as connection:
            editions.publish(connection, opened, Cut(**cut), "ed")

    def withdraw(self, story, number, status=0):
        own = article(story, number)
        return self.ingest([{"id": own["id"], "source": own["source"], "withdrawn": True}], status)

    def end_embargoes(self):
        """As time would, with no ingest and no new build."""
        with self.database.write() as connection:
            ended = articles.update().values(embargo_until=datetime(2020, 1, 1, tzinfo=UTC))
            connection.execute(ended.where(articles.c.embargo_until.is_not(None)))


def whole(story):
    return [f"{story}-{number}" for number in range(3)]
