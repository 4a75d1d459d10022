"""The height at which a tree's branches are most like stories."""

import math

import numpy as np

from topics.clustering.neighbours import map_blocks
from topics.clustering.space import Space
from topics.clustering.tree import Tree

SAMPLE = 1500
LONE_FIT = 0.41
EVIDENCE_PER_LEAF = 0.3
PRIOR_WIDTH = 0.25
STRETCH = 0.25


def strictness(leaves: int) -> float:
    """Among few articles, few are alike by chance, so less likeness makes a story. 1 from about 300 leaves up."""
    return min(0.56 + 0.18 * math.log10(leaves), 1)


def suggest_height(tree: Tree, space: Space, heights: np.ndarray, usual: float, scale: float) -> float:
    """Choose among rising `heights` by the margin between a leaf's own branch and the next best.

    This is the silhouette without its denominator, which favours tight cuts on bare headlines. A lone leaf is credited
    with the fit of a middling story. The result is a mean weighted by that evidence and by a prior around the `usual`
    height, so a small day stays near it, and a few more articles move the cut only a little. O(SAMPLE n d).
    """
    count = len(tree.order)
    edges = [np.concatenate([[0], np.flatnonzero(tree.gaps > height) + 1, [count]]) for height in heights]

    def margins(places: np.ndarray) -> np.ndarray:
        index = np.arange(len(places))
        similarity = np.ascontiguousarray(space.block(tree.order[places]).T)[tree.order]
        similarity[places, index] = 0
        sums = np.zeros((count + 1, len(places)), np.float32)
        np.cumsum(similarity, axis=0, out=sums[1:])
        totals = []
        for edge in edges:
            sizes, own = np.diff(edge).astype(np.float32), np.searchsorted(edge, places, "right") - 1
            means = np.diff(sums[edge], axis=0)
            fit = np.where(sizes[own] > 1, means[own, index] / np.maximum(sizes[own] - 1, 1), LONE_FIT * scale)
            means /= sizes[:, None]
            means[own, index] = 0
            totals.append((fit - means.max(axis=0)).sum())
        return np.array(totals)

    places = np.arange(0, count, -(-count // SAMPLE))
    margin = np.sum(map_blocks(margins, places, 3 * count), axis=0)
    belief = EVIDENCE_PER_LEAF / scale * margin - ((heights - usual) / (PRIOR_WIDTH * np.ptp(heights))) ** 2 / 2
    weights = np.exp(belief - belief.max())
    height = weights @ heights / weights.sum()
    # The margin is timid at both ends: slow to part two small stories on one subject, and to join a big one's angles.
    return float(min(height + STRETCH * (height - heights.mean()), heights[-1]))
