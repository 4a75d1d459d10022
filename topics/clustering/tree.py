"""A dendrogram as a row of leaves and the gaps between them.

`gaps[i]` is the height at which leaves i and i + 1 first share a branch. So a branch is a run of leaves, and a cut
breaks the row at every gap above it.
"""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Tree:
    """`order` (n,) lists the input rows from left to right; `gaps` has shape (n - 1,)."""

    order: np.ndarray
    gaps: np.ndarray

    def labels(self, height: float) -> np.ndarray:
        """The branch of each input row at a cut."""
        labels = np.empty(len(self.order), np.int64)
        labels[self.order] = branches(self.gaps > height)
        return labels


def from_merges(count: int, pairs: np.ndarray, heights: np.ndarray, *, rest: float = np.inf) -> Tree:
    """Lay out merges given in SciPy's numbering, larger branch first. What they leave apart joins at `rest`.

    A merge lower than one of its children is raised to it, so heights never fall along a branch.
    """
    first, last, size, top = list(range(count)), list(range(count)), [1] * count, [-np.inf] * count
    following, gap, is_root = [-1] * count, [rest] * count, [True] * (count + len(pairs))
    for (left, right), height in zip(pairs.tolist(), heights.tolist(), strict=True):
        if size[right] > size[left]:
            left, right = right, left
        top.append(max(height, top[left], top[right]))
        following[last[left]], gap[last[left]] = first[right], top[-1]
        first.append(first[left])
        last.append(last[right])
        size.append(size[left] + size[right])
        is_root[left] = is_root[right] = False
    order = []
    for root in np.flatnonzero(is_root).tolist():
        leaf = first[root]
        while leaf >= 0:
            order.append(leaf)
            leaf = following[leaf]
    return Tree(np.array(order, np.int64), np.array(gap)[order[:-1]])


def branches(breaks: np.ndarray) -> np.ndarray:
    """Number the runs of leaves between breaks, from the left."""
    return np.concatenate([[0], np.cumsum(breaks)])


def branch_around(gaps: np.ndarray, one: int, other: int) -> tuple[int, int]:
    """The smallest branch that holds two leaves, as (start, stop)."""
    low, high = sorted((one, other))
    higher = np.flatnonzero(gaps > gaps[low:high].max(initial=0))
    at = np.searchsorted(higher, low)
    return (int(higher[at - 1]) + 1 if at else 0), (int(higher[at]) + 1 if at < len(higher) else len(gaps) + 1)


def gaps_between(gaps: np.ndarray, leaves: np.ndarray) -> np.ndarray:
    """The gaps of the tree that is left when only these leaves, in rising order, are kept."""
    return np.maximum.reduceat(gaps[: leaves[-1]], leaves[:-1]) if len(leaves) > 1 else gaps[:0]


def branch_counts(gaps: np.ndarray, *, singles: bool) -> tuple[np.ndarray, np.ndarray]:
    """Every height that gives a cut of its own, rising, and the number of branches there, with lone leaves or not."""
    heights = np.unique(np.append(gaps, 0))
    counts = 1 + len(gaps) - np.searchsorted(np.sort(gaps), heights, "right")
    if not singles:
        alone_below = np.sort(np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps)))
        counts = counts - (len(alone_below) - np.searchsorted(alone_below, heights, "right"))
    return heights, counts
