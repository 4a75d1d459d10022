"""DBSCAN (Ester et al. 1996) on lists of nearest neighbours, in O(n k) memory."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components


@dataclass(frozen=True, eq=False)
class Density:
    """`neighbours` and `distances` are (n, k), nearest first. Each row stands for `weights` identical points.

    Core, border and noise are exact for `min_points` up to k + 1.
    """

    neighbours: np.ndarray
    distances: np.ndarray
    weights: np.ndarray

    def core_distances(self, min_points: int) -> np.ndarray:
        """The least radius at which each row has `min_points` points around it, itself included: the k-distance."""
        enough = self.weights[:, None] + np.cumsum(self.weights[self.neighbours], axis=1) >= min_points
        return np.where(self.weights >= min_points, 0, np.where(enough, self.distances, np.inf).min(axis=1))

    def roles(self, radius: float, min_points: int) -> tuple[np.ndarray, np.ndarray]:
        """Which rows are core points, and which are noise. The rest are border points."""
        core = self.core_distances(min_points) <= radius
        return core, ~core & ~(core[self.neighbours] & (self.distances <= radius)).any(axis=1)

    def clusters(self, radius: float, min_points: int) -> np.ndarray:
        """Each row's cluster, or -1 for noise. A border point joins its nearest core point.

        Two core points join only if one lists the other, so a cluster may come out in parts, but never too large.
        """
        core, noise = self.roles(radius, min_points)
        reached = core[self.neighbours] & (self.distances <= radius)
        row, place = np.nonzero(reached & (core[:, None] | (reached.cumsum(axis=1) == 1)))
        links = sparse.coo_array((np.ones(len(row), bool), (row, self.neighbours[row, place])), shape=(len(core),) * 2)
        return np.where(noise, -1, connected_components(links, directed=False)[1])
