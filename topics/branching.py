"""Cutting one topic's branch finer or coarser while the rest of the cut stays."""

from dataclasses import replace

import numpy as np

from topics.clustering.tree import branches, gaps_between
from topics.cut import Cut, height_for
from topics.ranking import Topics

PARTS = 3
MOST_BRANCHES = 40


def finer(topics: Topics, rank: int, height: float | None = None) -> Cut | None:
    """The cut that parts this topic at a height, or else into a few. None if the tree cannot part it."""
    if topics.height is None:
        return None
    gaps, rows = topics.day.build.gaps, _main_branch(topics, rank, topics.height)
    inner = gaps_between(gaps, rows)
    if not inner.any():
        return None
    if height is None:
        just_under = float(inner[inner < inner.max()].max(initial=0))
        height = min(height_for(gaps, rows, PARTS, singles=False), just_under)
    return _with_branch(topics, rows[0], rows[-1], height)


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
    angles = height_for(day.build.gaps, rows, int(np.clip(len(rows) // 6, 2, 5)), singles=False)
    return day.cut(Cut(height=angles), only=only)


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
