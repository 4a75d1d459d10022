"""The top of the tree, where stories gather into desks."""

import numpy as np
from scipy import sparse

from topics.clustering.agglomerate import agglomerate
from topics.clustering.criteria import Ward
from topics.clustering.neighbours import Neighbours
from topics.clustering.space import Space, mean_of_groups, unit
from topics.clustering.tree import Tree

DIMENSIONS = 32
BLURS = 4
OWN_SHARE = 0.3
POWER_STEPS = 4


def desk_tree(space: Space, neighbours: Neighbours, groups: np.ndarray) -> Tree:
    """Ward's linkage over groups of leaves.

    Each leaf is first blurred with its neighbours and reduced to the day's few main directions. That loses the event
    and keeps the subject, which is all that a match report and a transfer rumour have in common.
    """
    count, k = neighbours.rows.shape
    cells = (np.repeat(np.arange(count), k), np.maximum(neighbours.rows, 0).ravel())
    links = sparse.csr_array((np.maximum(neighbours.scores, 0).ravel(), cells), shape=(count, count))
    links = links + links.T + sparse.eye_array(count, dtype=np.float32) * np.float32(1e-3)
    links = sparse.diags_array((1 - OWN_SHARE) / links.sum(axis=1)) @ links
    points = unit(_main_directions(space))
    for _ in range(BLURS):
        points = OWN_SHARE * points + links @ points
    points = unit(mean_of_groups(groups) @ unit(points - points.mean(axis=0)))
    return agglomerate(Ward(Space.of(points), np.bincount(groups).astype(np.float32)))


def _main_directions(space: Space) -> np.ndarray:
    """The rows along their leading singular vectors, by subspace iteration (Halko et al. 2011)."""
    points = np.random.default_rng(0).standard_normal((len(space), DIMENSIONS), np.float32)
    for _ in range(POWER_STEPS):
        points = space.dense @ (space.dense.T @ points) + space.rare @ (space.rare.T @ points)
        points -= points.mean(axis=0)
        strengths, axes = np.linalg.eigh(points.T.astype(np.float64) @ points)
        strengths = np.maximum(strengths, 1e-9 * strengths[-1] + 1e-30)
        points = points @ (axes / np.sqrt(strengths)).astype(np.float32)
    return points * (strengths**0.25).astype(np.float32)
