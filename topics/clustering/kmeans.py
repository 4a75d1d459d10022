"""K-means with k-means++ starts and a fixed seed, and the elbow curve that suggests K."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from topics.clustering.knee import knee

SEED = 0
STARTS = 10
ELBOW_STARTS = 3
SAMPLE_ROWS = 20_000
SAMPLE_CELLS = 1_000_000


@dataclass(frozen=True, slots=True)
class Elbow:
    """`wcss[i]` belongs to `ks[i]`. Where `rows` is less than the whole, it is scaled up from a sample that large."""

    ks: list[int]
    wcss: list[float]
    suggested: int
    rows: int


def kmeans(points: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray, float]:
    """Split (n, d) points into k clusters, or as many as there are distinct points.

    Returns labels (n,), where 0 is the largest cluster, centres (k, d) and the within-cluster sum of squares.
    The starts compete on a sample, and only the winner is run on every point: O(n d k) a round.
    """
    sample = _sample(points, k)
    model = _fit(sample, min(k, len(points)), "k-means++", STARTS)
    if len(sample) < len(points):
        model = _fit(points, model.n_clusters, model.cluster_centers_, 1)
    sizes = np.bincount(model.labels_)
    by_size = np.argsort(-sizes, kind="stable")
    return np.argsort(by_size)[model.labels_], model.cluster_centers_[by_size[sizes[by_size] > 0]], model.inertia_


def elbow(points: np.ndarray, max_k: int) -> Elbow:
    """The within-cluster sum of squares for K from 1 to `max_k`, and the K after which it stops falling fast."""
    sample = _sample(points, max_k)
    ks = list(range(1, min(max_k, len(np.unique(sample, axis=0))) + 1))
    wcss = np.array([_fit(sample, k, "k-means++", ELBOW_STARTS).inertia_ for k in ks]) * len(points) / len(sample)
    # On a log scale, or one far-off cluster would make the first split look like the only one that matters.
    bend = knee(np.log(wcss + 1e-3 * wcss[0])) if len(ks) > 1 else 0
    return Elbow(ks, wcss.tolist(), ks[bend] if bend else min(2, len(ks)), len(sample))


def _sample(points: np.ndarray, k: int) -> np.ndarray:
    rows = max(min(SAMPLE_ROWS, SAMPLE_CELLS // points.shape[1]), 50 * k)
    if len(points) <= rows:
        return points
    return points[np.random.default_rng(SEED).choice(len(points), rows, replace=False)]


def _fit(points: np.ndarray, k: int, start: str | np.ndarray, starts: int) -> KMeans:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct points than k: the empty clusters go
        return KMeans(k, init=start, n_init=starts, random_state=SEED).fit(points)
