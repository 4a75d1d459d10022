"""The height at which a tree's branches are most like stories."""

import numpy as np

from topics.clustering.neighbours import map_blocks
from topics.clustering.space import Space
from topics.clustering.tree import Tree

SAMPLE = 1500
LONE_FIT = 0.4
SOFTNESS = 0.003
IMAGINED_LEAVES = 10


def suggest_height(tree: Tree, space: Space, heights: np.ndarray) -> float:
    """Choose among rising `heights` by the margin between a leaf's own branch and the next best.

    This is the silhouette without its denominator, which favours tight cuts on bare headlines. A lone leaf is credited
    with the fit of a middling story. Heights that do nearly as well are averaged in, the more so on a small day, so
    that a few more articles move the cut only a little. O(SAMPLE n d).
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
            fit = np.where(sizes[own] > 1, means[own, index] / np.maximum(sizes[own] - 1, 1), LONE_FIT)
            means /= sizes[:, None]
            means[own, index] = 0
            totals.append((fit - means.max(axis=0)).sum())
        return np.array(totals)

    places = np.arange(0, count, -(-count // SAMPLE))
    margin = np.sum(map_blocks(margins, places, 3 * count), axis=0) / len(places)
    weights = np.exp((margin - margin.max()) / SOFTNESS)
    trust = count / (count + IMAGINED_LEAVES)
    return float(trust * (weights @ heights) / weights.sum() + (1 - trust) * np.median(heights))
