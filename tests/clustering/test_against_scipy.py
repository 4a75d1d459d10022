"""Every linkage, the neighbour search and DBSCAN give what SciPy and scikit-learn give."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from topics.clustering import neighbours as searching
from topics.clustering.agglomerate import agglomerate
from topics.clustering.criteria import Average
from topics.clustering.dbscan import Density
from topics.clustering.linkage import link
from topics.clustering.neighbours import all_nearest
from topics.clustering.space import Space


def stories(count, seed):
    """A space with dense and sparse parts, and the same rows as one plain matrix."""
    random = np.random.default_rng(seed)
    story = random.integers(max(count // 6, 1), size=count)
    dense = normalize(random.normal(size=(count, 24))[story] + 0.7 * random.normal(size=(count, 24))) * 0.6
    words = (random.random((count, 300)) < 0.03)[story] * random.random((count, 300))
    words[:, :3] = random.random((count, 3))
    words = normalize(words) * 0.8
    return Space.of(dense, sparse.csr_array(words.astype(np.float32))), np.hstack([dense, words])


@pytest.mark.parametrize("linkage", ["average", "single", "complete", "ward"])
@pytest.mark.parametrize("count", [2, 3, 11, 700])
def test_tree_is_scipys(linkage, count):
    space, rows = stories(count, count)
    tree, _ = link(linkage, space, all_nearest(space))
    expected = hierarchy.linkage(rows, linkage, "euclidean" if linkage == "ward" else "cosine")
    np.testing.assert_allclose(np.sort(tree.gaps), expected[:, 2], atol=2e-5)
    for height in (expected[:-1, 2] + expected[1:, 2])[:: count // 7 + 1] / 2:
        assert adjusted_rand_score(hierarchy.fcluster(expected, height, "distance"), tree.labels(height)) == 1


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(2, 90), st.integers(0, 10_000))
def test_every_pair_joins_where_scipy_joins_it(count, seed):
    space, rows = stories(count, seed)
    tree = agglomerate(Average(space, np.ones(count, np.float32)))
    expected = squareform(hierarchy.cophenet(hierarchy.linkage(rows, "average", "cosine")))[tree.order][:, tree.order]
    for leaf in range(count - 1):
        np.testing.assert_allclose(np.maximum.accumulate(tree.gaps[leaf:]), expected[leaf, leaf + 1 :], atol=1e-5)


def test_rows_that_all_lean_to_one_hub():
    pull = np.linspace(0.3, 0.9, 250)
    rows = np.hstack([pull[:, None], np.diag(np.sqrt(1 - pull**2))])
    tree = agglomerate(Average(Space.of(rows), np.ones(len(rows), np.float32)))
    np.testing.assert_allclose(np.sort(tree.gaps), hierarchy.linkage(rows, "average", "cosine")[:, 2], atol=1e-5)


def test_every_distance_tied():
    rows = np.full((3000, 1), 0.5**0.5)
    tree = agglomerate(Average(Space.of(rows), np.ones(len(rows), np.float32)))
    assert sorted(tree.order) == list(range(3000))
    np.testing.assert_allclose(tree.gaps, 0.5, atol=1e-5)


@pytest.mark.parametrize("tile", [7, 64, 100, 1024])
def test_neighbours_are_exact_across_tiles(tile, monkeypatch):
    monkeypatch.setattr(searching, "TILE", tile)
    space, rows = stories(200, 1)
    similarity = rows @ rows.T
    np.fill_diagonal(similarity, -np.inf)
    np.testing.assert_array_equal(all_nearest(space).rows, np.argsort(-similarity, axis=1)[:, :10])


@pytest.mark.parametrize("min_points", [2, 3, 6, 10])
@pytest.mark.parametrize("radius", [0.3, 0.4, 0.6])
def test_dbscan_is_scikit_learns(radius, min_points):
    space, rows = stories(300, 2)
    weights = np.random.default_rng(0).choice([1, 1, 1, 3], len(rows))
    found = all_nearest(space)
    core, noise = Density(found.rows, 1 - found.scores, weights).roles(radius, min_points)
    expected = DBSCAN(radius, min_samples=min_points, metric="cosine").fit(rows, sample_weight=weights)
    np.testing.assert_array_equal(np.flatnonzero(core), expected.core_sample_indices_)
    np.testing.assert_array_equal(noise, expected.labels_ < 0)
