"""The silhouette (Rousseeuw 1987) by cosine distance, with no table of all pairs."""

import numpy as np

from topics.clustering.space import mean_of_groups

SAMPLE = 1000
BLOCK = 200


def silhouettes(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The silhouettes of up to SAMPLE of the (n, d) unit vectors, best first; none if there are not two groups.

    Points in a negative group are left out. The mean distance to a group is one less the dot product with its mean, so
    each sampled point is measured against every point, in O(groups d). Sampling the others too would empty small
    stories. A point alone in its group scores 0.
    """
    members = np.flatnonzero(groups >= 0)
    _, numbers, sizes = np.unique(groups[members], return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return np.zeros(0)
    group = np.full(len(groups), -1)
    group[members] = numbers
    means = mean_of_groups(group) @ points
    sample, scores = np.random.default_rng(0).permutation(members)[:SAMPLE], []
    for start in range(0, len(sample), BLOCK):
        rows = sample[start : start + BLOCK]
        likeness, own, size = points[rows] @ means.T, (np.arange(len(rows)), group[rows]), sizes[group[rows]]
        within = 1 - (likeness[own] * size - np.vecdot(points[rows], points[rows])) / np.maximum(size - 1, 1)
        likeness[own] = -np.inf
        between = 1 - likeness.max(axis=1)
        scores.append(np.where(size > 1, (between - within) / np.maximum(np.maximum(between, within), 1e-4), 0))
    return np.sort(np.concatenate(scores).clip(-1, 1))[::-1]
