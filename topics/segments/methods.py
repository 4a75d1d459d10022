"""K-means, hierarchical clustering and DBSCAN on (rows, columns) points, each with the curves that tune it."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster import hierarchy
from sklearn.cluster import DBSCAN
from sklearn.neighbors import KDTree

from topics.clustering.kmeans import Elbow, elbow, kmeans
from topics.clustering.knee import knee
from topics.errors import NewstreeError

ELBOW_MAX_K = 12
MAX_HIERARCHICAL_ROWS = 10_000
MAX_DBSCAN_ROWS = 100_000
MAX_DBSCAN_PAIRS = 100_000_000
MIN_LEVELS_OF_A_COUNT = 8  # fewer values are more likely kinds, such as price plans, which may well part segments


@dataclass(frozen=True, slots=True)
class Density:
    """`distances` is the k-distance curve: the radius that each row needs to be a core point, in rising order."""

    radius: float
    min_points: int
    distances: np.ndarray


@dataclass(frozen=True, slots=True, kw_only=True)
class Grouping:
    """A label for each row, negative for noise. `tree` is a SciPy linkage matrix."""

    method: str
    labels: np.ndarray
    elbow: Elbow | None = None
    tree: np.ndarray | None = None
    density: Density | None = None


def by_kmeans(points: np.ndarray, *, k: int | None = None) -> Grouping:
    curve = elbow(points, ELBOW_MAX_K)
    return Grouping(method="K-means", labels=kmeans(points, k or curve.suggested)[0], elbow=curve)


def by_hierarchy(points: np.ndarray, *, k: int | None = None, linkage: str = "ward") -> Grouping:
    _refuse_above(MAX_HIERARCHICAL_ROWS, points, "Hierarchical clustering holds the distance between every two rows")
    curve = elbow(points, ELBOW_MAX_K)
    tree = hierarchy.linkage(points, linkage)
    # Cut by the order of the merges: a cut by height gives too few segments where heights tie.
    merges = max(len(points) - (k or curve.suggested), np.count_nonzero(tree[:, 2] == 0))
    ordered = tree.copy()
    ordered[:, 2] = np.arange(1, len(points))
    labels = hierarchy.fcluster(ordered, merges, "distance")
    return Grouping(method=f"hierarchical clustering ({linkage} linkage)", labels=labels, elbow=curve, tree=tree)


def by_density(points: np.ndarray, *, radius: float | None = None, min_points: int | None = None) -> Grouping:
    _refuse_above(MAX_DBSCAN_ROWS, points, "DBSCAN holds every row's neighbours")
    rows, columns = points.shape
    min_points = min_points or min(max(5, 2 * columns), max(2, rows // 10))
    if min_points > rows:
        raise NewstreeError(f"--min-points is {min_points}, but the table has only {rows} rows")
    # Counts and prices repeat, and repeats would fill the lists of neighbours.
    distinct, origin, repeats = np.unique(points, axis=0, return_inverse=True, return_counts=True)
    distances = np.sort(KDTree(points).query(distinct, min_points)[0][origin, -1])
    index = KDTree(distinct)
    radius = radius or _suggested_radius(distances, index)
    pairs = 0
    for start in range(0, len(distinct), 1000):
        pairs += index.query_radius(distinct[start : start + 1000], radius, count_only=True).sum()
        if pairs > MAX_DBSCAN_PAIRS:
            raise NewstreeError(
                f"A radius of {radius:.3g} makes more than {MAX_DBSCAN_PAIRS:,} pairs of rows neighbours, "
                "which is DBSCAN's limit. Give a smaller --radius, or use --method kmeans."
            )
    labels = DBSCAN(radius, min_samples=min_points, algorithm="kd_tree").fit_predict(distinct, sample_weight=repeats)
    return Grouping(method="DBSCAN", labels=labels[origin], density=Density(radius, min_points, distances))


def _suggested_radius(distances: np.ndarray, index: KDTree) -> float:
    distinct = np.asarray(index.data)
    bend = distances[knee(distances)]
    if bend == 0 and len(distinct) > 1:  # most rows have enough exact repeats: go by the usual step between values
        bend = np.median(index.query(distinct, 2)[0][:, 1])
    # A radius below the step of a count, such as visits, would slice every segment into one layer a value.
    levels = [np.unique(column) for column in distinct.T]
    bend = max([bend, *(np.median(np.diff(values)) for values in levels if len(values) >= MIN_LEVELS_OF_A_COUNT)])
    # At the knee itself a shape breaks at its thinnest places, so take a ball of 2.25 times the volume.
    return float(bend * 2.25 ** (1 / distinct.shape[1])) or 1.0


def _refuse_above(limit: int, points: np.ndarray, reason: str) -> None:
    if len(points) > limit:
        raise NewstreeError(
            f"{reason}, so it takes at most {limit:,} rows; this table has {len(points):,}. Use --method kmeans."
        )
