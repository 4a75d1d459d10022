"""A stored day as dense points, for K-means and the diagnostics."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from topics.build import Build, Geometry
from topics.clustering.kmeans import kmeans

LATENT_DIMENSIONS = 64


def leaf_points(build: Build, geometry: Geometry) -> np.ndarray:
    """Unit vectors (leaves, d): the embeddings, or without a model the leading components of the terms."""
    if geometry.points.shape[1]:
        return normalize(geometry.points.astype(np.float32))
    terms = build.terms[np.diff(build.leaf, prepend=-1) != 0]
    leaf, place = np.nonzero(terms >= 0)
    term = terms[leaf, place]
    rarity = np.log1p(len(terms) / np.bincount(term)[term]).astype(np.float32)
    matrix = normalize(sparse.csr_array((rarity, (leaf, term)), shape=(len(terms), len(build.vocabulary) + 1)))
    left, scale, _ = randomized_svd(matrix, min(LATENT_DIMENSIONS, *matrix.shape), random_state=0)
    return normalize(left * scale)


def kmeans_groups(points: np.ndarray, leaves: np.ndarray, k: int) -> np.ndarray:
    """The K-means group of each of `leaves`. Every other leaf is in group 0."""
    groups = np.zeros(len(points), np.int64)
    if len(leaves):
        groups[leaves] = kmeans(points[leaves], k)[0]
    return groups
