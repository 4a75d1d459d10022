"""K-means with k-means++ starts and a fixed seed, and the elbow curve that suggests K."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import euclidean_distances

from topics.clustering.knee import knee

SEED = 0
STARTS = 10
ELBOW_STARTS = 3
SAMPLE_ROWS = 20_000
SAMPLE_CELLS = 1_000_000


@dataclass(frozen=True, slots=True)
class Elbow:
    """`wcss[i]` belongs to `ks[i]`. Where `rows` is less than the whole, it is estimated from a sample that large."""

    ks: list[int]
    wcss: list[float]
    suggested: int
    rows: int


def kmeans(points: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray, float]:
    """Split (n, d) points into k clusters, or as many as there are distinct points.

    Returns labels (n,), where 0 is the largest cluster, centres (k, d) and the within-cluster sum of squares.
    The starts compete on a sample, and only the winner is run on every point: O(n d k) a round.
    """
    sample, weights = _sample(points, k)
    model = _fit(sample, weights, min(k, len(sample)), "k-means++", STARTS)
    if len(sample) < len(points):
        model = _fit(points, None, model.n_clusters, model.cluster_centers_, 1)
    sizes = np.bincount(model.labels_)
    by_size = np.argsort(-sizes, kind="stable")
    return np.argsort(by_size)[model.labels_], model.cluster_centers_[by_size[sizes[by_size] > 0]], model.inertia_


def elbow(points: np.ndarray, max_k: int) -> Elbow:
    """The within-cluster sum of squares for K from 1 to `max_k`, and the K after which it stops falling fast."""
    sample, weights = _sample(points, max_k)
    ks = list(range(1, min(max_k, len(np.unique(sample, axis=0))) + 1))
    wcss = np.array([_fit(sample, weights, k, "k-means++", ELBOW_STARTS).inertia_ for k in ks])
    # On a log scale, or one far-off cluster would make the first split look like the only one that matters.
    bend = knee(np.log(wcss + 1e-3 * wcss[0])) if len(ks) > 1 else 0
    return Elbow(ks, wcss.tolist(), ks[bend] if bend else min(2, len(ks)), len(sample))


def _sample(points: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray | None]:
    """Points with weights that stand for the whole: a lightweight coreset (Bachem, Lucic and Krause, 2018).

    Far points are drawn more often and weigh less, since an even draw would miss a small, distant cluster.
    """
    rows = max(min(SAMPLE_ROWS, SAMPLE_CELLS // points.shape[1]), 50 * k)
    if len(points) <= rows:
        return points, None
    far = euclidean_distances(points, points.mean(axis=0, keepdims=True), squared=True).ravel().astype(np.float64)
    chance = far + (far.mean() or 1)
    chance /= chance.sum()
    drawn, times = np.unique(np.random.default_rng(SEED).choice(len(points), rows, p=chance), return_counts=True)
    return points[drawn], times / (rows * chance[drawn])


def _fit(points: np.ndarray, weights: np.ndarray | None, k: int, start: str | np.ndarray, starts: int) -> KMeans:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct points than k: the empty clusters go
        return KMeans(k, init=start, n_init=starts, random_state=SEED).fit(points, sample_weight=weights)
