"""A day at one cut: its topics in order of rank, and its noise."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from topics import reasons
from topics.build import Kind
from topics.cut import Cut
from topics.edits import names_and_pins
from topics.errors import NotFoundError

if TYPE_CHECKING:
    from topics.day import Day

NOISE, LEFT_OUT = -1, -2


@dataclass(frozen=True, kw_only=True, eq=False)
class Topic:
    """`rows` index the build: the lead article first, then by time, each text's reprints straight after it.

    `days` counts the story's articles on each of its days. A `broad` topic spans stories and is labelled by phrases.
    """

    id: str
    rank: int
    story_id: str
    status: str
    label: str
    keywords: list[str]
    outlets: int
    rows: list[int]
    days: Mapping[str, int]
    broad: bool
    pinned: bool
    renamed: bool


class Topics:
    """Ranking is done at once, in O(n log n). Labels are worked out only for the topics that are asked for.

    `rank` gives each row's topic, or NOISE, or LEFT_OUT. `sizes` and `outlets` are by rank.
    """

    def __init__(
        self, day: "Day", cut: Cut, height: float | None, group: np.ndarray, shown: np.ndarray, members: np.ndarray
    ) -> None:
        self.day, self.cut, self.height = day, cut, height
        build = day.build
        sizes = np.bincount(group[members], minlength=group.max(initial=0) + 1)
        is_topic = sizes >= (1 if cut.keep_noise or cut.kmeans else 2)
        members = members[is_topic[group[members]]]
        topic = np.where(shown, NOISE, LEFT_OUT)
        topic[members] = (np.cumsum(is_topic) - 1)[group[members]]
        sizes, of_member = sizes[is_topic], topic[members]

        originals = members[np.diff(build.leaf[members], prepend=-1) != 0]
        own_texts = _distinct(topic[originals], build.outlet[originals], len(sizes))
        senior = np.full(len(sizes), len(build))
        np.minimum.at(senior, of_member, build.seniority[members])
        anchors = np.empty(len(sizes), np.int64)
        is_anchor = build.seniority[members] == senior[of_member]
        anchors[of_member[is_anchor]] = members[is_anchor]
        names, pins = names_and_pins(build, day.edits, topic)
        unpinned = ~np.isin(np.arange(len(sizes)), list(pins))

        order = np.lexsort((anchors, -sizes, -own_texts, unpinned))
        rank_of = np.argsort(order)
        topic[members] = rank_of[of_member]
        self.rank, self.sizes, self._anchors = topic, sizes[order], anchors[order]
        self.outlets = _distinct(topic[members], build.outlet[members], len(sizes))
        self._names = {int(rank_of[number]): name for number, name in names.items()}
        self._pinned = len(pins)
        self._members = members[np.argsort(topic[members], kind="stable")]
        self._starts = np.concatenate([[0], np.cumsum(self.sizes)])

    def __len__(self) -> int:
        return len(self.sizes)

    def rows(self, rank: int) -> np.ndarray:
        """A topic's rows, in the tree's order."""
        return self._members[self._starts[rank] : self._starts[rank + 1]]

    def id(self, rank: int) -> str:
        """Named after the topic's first article to arrive, so that later arrivals leave it as it is."""
        return "t" + self.day.build.uid[self._anchors[rank]][1:]

    def find(self, topic_id: str) -> int:
        """The rank of the topic that has this id, or that has taken in the topic which had it."""
        row = self.day.build.row_of.get("a" + topic_id[1:]) if topic_id.startswith("t-") else None
        if row is None or self.rank[row] < 0:
            raise NotFoundError(f"there is no topic {topic_id} at this cut")
        return int(self.rank[row])

    def page(self, offset: int = 0, limit: int | None = None) -> list[Topic]:
        return self.describe(range(len(self))[offset:][:limit])

    def describe(self, ranks: Iterable[int]) -> list[Topic]:
        ranks = [int(rank) for rank in ranks]
        day, described = self.day, []
        for rank, label in zip(ranks, day.labeller.label([self.rows(rank) for rank in ranks]), strict=True):
            story_id = day.story_id(label.story_row)
            days = day.history.get(story_id) or ({day.first_day: label.story_size} if day.first_day else {})
            described.append(
                Topic(
                    id=self.id(rank),
                    rank=rank,
                    story_id=story_id,
                    status="continuing" if day.first_day and min(days) < day.first_day else "new",
                    label=self._names.get(rank) or label.text,
                    keywords=label.keywords,
                    outlets=int(self.outlets[rank]),
                    rows=label.rows,
                    days=days,
                    broad=label.broad,
                    pinned=rank < self._pinned,
                    renamed=bool(self._names.get(rank)),
                )
            )
        return described

    @property
    def noise(self) -> np.ndarray:
        """The rows in no topic: standalone before filler, newest first."""
        rows = np.flatnonzero(self.rank == NOISE)
        return rows[np.lexsort((-self.day.build.published[rows], self.day.kind[rows] == Kind.FILLER))]

    def verdict(self, row: int) -> tuple[str, str]:
        """A noise row's kind and the reason for it."""
        kind, build = self.day.kind[row], self.day.build
        if kind == Kind.NEWS:
            return "standalone", reasons.ALONE_AT_CUT
        if kind != build.kind[row]:
            return "filler", reasons.MARKED
        return "filler" if kind == Kind.FILLER else "standalone", build.reason[row]


def _distinct(topic: np.ndarray, outlet: np.ndarray, count: int) -> np.ndarray:
    pairs = np.sort(topic << 32 | outlet)
    return np.bincount(pairs[np.diff(pairs, prepend=-1) != 0] >> 32, minlength=count)
