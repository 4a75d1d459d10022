"""Cutting one topic's branch finer or coarser while the rest of the cut stays."""

from dataclasses import replace

import numpy as np

from topics.clustering.tree import branch_counts, branches, gaps_between
from topics.cut import Cut
from topics.ranking import Topics

FINER_PARTS, MOST_ANGLES = 4, 6
HEIGHTS_TRIED = 100
MOST_BRANCHES = 40


def finer(topics: Topics, rank: int, height: float | None = None) -> Cut | None:
    """The cut that parts this topic at a height, or else into a few. None if the tree cannot part it."""
    if topics.height is None:
        return None
    gaps, rows = topics.day.build.gaps, _main_branch(topics, rank, topics.height)
    inner = gaps_between(gaps, rows)
    if not inner.any():
        return None
    return _with_branch(topics, rows[0], rows[-1], parting_height(inner, FINER_PARTS) if height is None else height)


def coarser(topics: Topics, rank: int) -> Cut | None:
    """The cut that joins this topic to the next one in the tree. None if there is no other."""
    if topics.height is None:
        return None
    gaps, row = topics.day.build.gaps, int(_main_branch(topics, rank, topics.height)[0])
    others = np.flatnonzero((topics.rank >= 0) & (topics.rank != rank))
    at = int(np.searchsorted(others, row))
    joins = [(float(gaps[min(row, other) : max(row, other)].max()), other) for other in others[max(at - 1, 0) : at + 1]]
    if not joins:
        return None
    height, other = min(joins)
    return _with_branch(topics, row, other, height)


def parts(topics: Topics, rank: int) -> Topics:
    """A topic's sub-topics: its stories if it spans several, or else its angles."""
    day, rows = topics.day, topics.rows(rank)
    only = np.zeros(len(day.build), bool)
    only[rows] = True
    stories = day.cut(Cut(height=day.build.suggested), only=only)
    if len(stories) > 1:
        return stories
    return day.cut(Cut(height=parting_height(gaps_between(day.build.gaps, rows), MOST_ANGLES)), only=only)


def parting_height(gaps: np.ndarray, most: int) -> float:
    """Where a branch falls most evenly into at most this many groups, with the fewest articles left on their own.

    Aiming at a number of groups would often find it only near the leaves, where most articles stand alone.
    A branch that only ever sheds single articles is cut just under its top.
    """
    heights, counts = branch_counts(gaps, singles=False)

    def merit(height: float) -> float:
        sizes = np.bincount(branches(gaps > height))
        shares = sizes[sizes > 1] / sizes.sum()
        return float(shares.sum() * (1 - shares @ shares))

    tried = heights[(counts >= 2) & (counts <= most)][::-1][:HEIGHTS_TRIED]
    return float(max(tried, key=merit, default=heights[-2:][0]))


def _main_branch(topics: Topics, rank: int, height: float) -> np.ndarray:
    """Editors may have brought in articles from afar, so take the branch that holds most of the topic."""
    rows = topics.rows(rank)
    branch = branches(topics.cut.breaks(topics.day.build, height))[rows]
    return rows[branch == np.bincount(branch).argmax()]


def _with_branch(topics: Topics, one: int, other: int, height: float) -> Cut:
    cut, uid = topics.cut, topics.day.build.uid
    if cut.topics is not None:  # a fixed number of topics would move the rest
        cut = replace(cut, topics=None, height=topics.height)
    return replace(cut, branches=(*cut.branches, (uid[one], uid[other], height))[-MOST_BRANCHES:])
