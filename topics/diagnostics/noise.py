"""What DBSCAN would make of a day at another radius or number of points."""

from dataclasses import dataclass

import numpy as np

from topics.clustering.dbscan import Density
from topics.errors import NewstreeError

MAX_RADIUS = 2
MIN_POINTS = range(2, 11)


@dataclass(frozen=True, eq=False)
class Trial:
    """By text. Clusters are numbered from the one with most articles, and noise is -1."""

    radius: float
    min_points: int
    core: np.ndarray
    cluster: np.ndarray
    sizes: np.ndarray

    @property
    def noise(self) -> np.ndarray:
        return self.cluster < 0


def try_settings(density: Density, radius: float, min_points: int) -> Trial:
    if not 0 < radius <= MAX_RADIUS:
        raise NewstreeError(f"the radius is above 0 and at most {MAX_RADIUS}, not {radius}")
    if min_points not in MIN_POINTS:
        raise NewstreeError(f"the minimum points are {MIN_POINTS[0]} to {MIN_POINTS[-1]}, not {min_points}")
    cluster = density.clusters(radius, min_points)
    # As at ingest, a text that was reprinted is never noise.
    reprinted = np.flatnonzero((cluster < 0) & (density.weights > 1))
    cluster[reprinted] = len(cluster) + reprinted
    kept = cluster >= 0
    number = np.unique(cluster[kept], return_inverse=True)[1]
    sizes = np.bincount(number, density.weights[kept]).astype(np.int64)
    by_size = np.argsort(-sizes, kind="stable")
    cluster[kept] = np.argsort(by_size)[number]
    return Trial(radius, min_points, density.core_distances(min_points) <= radius, cluster, sizes[by_size])


def k_distances(density: Density, min_points: int, samples: int = 300) -> tuple[np.ndarray, np.ndarray]:
    """The k-distance curve: shares of the articles, and the radius at which that share are core points."""
    distances = np.sort(np.repeat(density.core_distances(min_points), density.weights))
    at = np.unique(np.linspace(0, len(distances) - 1, samples).round().astype(np.int64))
    at = at[np.isfinite(distances[at])]
    return (at + 1) / len(distances), distances[at]
