"""Where the visible part of the tree lies, in pixels from the top. It stays still while the cut moves."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from topics.build import Kind
from topics.clustering.tree import gaps_between
from topics.cut import Cut
from topics.day import Day
from topics.folding import Node, fold, spread
from webui.context import stored_days
from webui.explorer.narrowing import Narrowing
from webui.explorer.shortlist import Shortlist, cut_of, themes

LINE, TIGHT_LINE = 20, 17
LEAST_OPENED = 8
FAVOURED_SHARE = 0.55
FEWEST_TEXTS = 4


@dataclass(frozen=True, eq=False)
class Layout:
    """`rows` has one row for each visible text, between two of the `edges`. They begin at `offset` of `every`.

    `favoured` are the places in `rows` of each story that has been given room for its name.
    """

    every: np.ndarray
    offset: int
    rows: np.ndarray
    edges: np.ndarray
    nodes: list[Node]
    favoured: list[np.ndarray]

    @property
    def is_zoomed(self) -> bool:
        return len(self.rows) < len(self.every)

    @property
    def fits_headlines(self) -> bool:
        return len(self.rows) * TIGHT_LINE <= self.edges[-1] + 0.5

    def reframed(self, top: float, bottom: float) -> tuple[int, int] | None:
        """The first and last row between two fractions of the picture, which may lie outside it. None for all."""
        count, total = len(self.rows), len(self.every)
        fractions, places = [-1, *(self.edges / self.edges[-1]), 2], [-count, *range(count + 1), 2 * count]
        start, stop = np.interp([top, bottom], fractions, places) + self.offset
        size = min(max(round(stop - start), FEWEST_TEXTS), total)
        first = min(max(round((start + stop - size) / 2), 0), total - size)
        return None if size == total else (int(self.every[first]), int(self.every[first + size - 1]))


@lru_cache(maxsize=16)
def lay_out(day: Day, keep_noise: bool, narrowing: Narrowing, tab: str, zoom: str, extent: int) -> Layout | None:
    """None if the day has nothing to show."""
    build = day.build
    news = day.shown & (day.kind == Kind.NEWS)
    every = np.flatnonzero(day.shown if keep_noise or not news.any() else news)
    every = every[np.diff(build.leaf[every], prepend=-1) != 0]
    if not len(every):
        return None
    start, stop = 0, len(every)
    if len(ends := build.rows(zoom.split(":")[:2])) == 2:
        start = min(int(np.searchsorted(build.leaf[every], build.leaf[ends.min()])), len(every) - 1)
        stop = max(int(np.searchsorted(every, ends.max(), "right")), start + 1)
    rows = every[start:stop]

    favoured = []
    if len(rows) * TIGHT_LINE > extent:
        stories = Shortlist(day, Cut(), narrowing, stored_days().config)
        story, ranks = stories.topics.rank[rows], stories.ranks(tab)
        leading = ranks[np.isin(ranks, story)][: int(FAVOURED_SHARE * extent / LINE)]
        favoured = [np.flatnonzero(story == rank) for rank in leading]
    largest = max(map(len, favoured), default=1)
    wishes = [(places, LINE * (1 + 0.6 * len(places) / largest)) for places in favoured]
    if favoured and len(rows) == len(every) and not narrowing:  # a theme with no big story needs a line too
        theme = cut_of(day, themes(day)).rank[rows]
        plain = np.setdiff1d(theme, [-1, *(theme[places[0]] for places in favoured)])
        wishes += [(np.flatnonzero(theme == rank), LINE) for rank in plain[: extent // LINE // 8]]
    edges = spread(len(rows), wishes, extent)
    return Layout(every, start, rows, edges, fold(gaps_between(build.gaps, rows), edges, LEAST_OPENED), favoured)
