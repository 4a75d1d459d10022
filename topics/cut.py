"""Where to cut a tree."""

import math
from dataclasses import dataclass

import numpy as np

from topics.build import Build
from topics.clustering.tree import branch_around, branch_counts, gaps_between
from topics.errors import NewstreeError

MAX_KMEANS = 100


@dataclass(frozen=True, kw_only=True)
class Cut:
    """At a height, into a number of topics, or into K-means groups; with none of them, the suggested cut.

    Each of `branches` is (uid, uid, height): the smallest branch that holds both articles is cut at its own height.
    """

    height: float | None = None
    topics: int | None = None
    kmeans: int | None = None
    keep_noise: bool = False
    branches: tuple[tuple[str, str, float], ...] = ()

    def __post_init__(self) -> None:
        if sum(choice is not None for choice in (self.height, self.topics, self.kmeans)) > 1:
            raise NewstreeError("choose one of height, topics and kmeans")
        for height in (self.height or 0, *(branch[2] for branch in self.branches)):
            if not (math.isfinite(height) and height >= 0):
                raise NewstreeError(f"a height is a number from 0 up, not {height}")
        if self.topics is not None and self.topics < 1:
            raise NewstreeError(f"the number of topics is 1 or more, not {self.topics}")
        if self.kmeans is not None and not 1 <= self.kmeans <= MAX_KMEANS:
            raise NewstreeError(f"K-means takes 1 to {MAX_KMEANS} groups, not {self.kmeans}")

    @property
    def kind(self) -> str:
        return next((kind for kind in ("height", "topics", "kmeans") if getattr(self, kind) is not None), "suggested")

    def breaks(self, build: Build, height: float) -> np.ndarray:
        """Which gaps part two branches. A merge exactly at the height is under the cut."""
        breaks = build.gaps > height
        for one, other, own_height in self.branches:
            if len(ends := build.rows([one, other])) == 2:
                start, stop = branch_around(build.gaps, *ends)
                around = slice(max(start - 1, 0), stop)
                breaks[around] = True
                breaks[start : stop - 1] = build.gaps[start : stop - 1] > own_height
        return breaks


def height_for(gaps: np.ndarray, rows: np.ndarray, topics: int, *, singles: bool) -> float:
    """The broadest cut that parts these rows into that many topics, or as near to it as the tree allows."""
    heights, counts = branch_counts(gaps_between(gaps, rows), singles=singles)
    miss = np.abs(counts - min(topics, len(gaps) + 1))
    return float(heights[np.flatnonzero(miss == miss.min())[-1]])
