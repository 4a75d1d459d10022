import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score, pairwise_distances, silhouette_samples
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from topics.clustering.dbscan import Density
from topics.diagnostics.layout import lay_out
from topics.diagnostics.noise import k_distances, try_settings
from topics.diagnostics.silhouette import silhouettes

quick = settings(derandomize=True, deadline=None, max_examples=30, database=None)


def density_of(points, weights=None, k=10):
    distances, neighbours = NearestNeighbors(n_neighbors=k).fit(points).kneighbors()
    return Density(neighbours, distances, np.ones(len(points), int) if weights is None else weights)


@quick
@given(st.integers(0, 999), st.floats(0.03, 0.3), st.integers(2, 10), st.sampled_from([10, 59]))
def test_clusters_agree_with_scikit_learn(seed, radius, min_points, k):
    random = np.random.default_rng(seed)
    points, weights = random.random((60, 2)), random.choice([1, 1, 1, 3], 60)
    theirs = DBSCAN(radius, min_samples=min_points).fit(points, sample_weight=weights)
    ours, core = density_of(points, weights, k).clusters(radius, min_points), theirs.core_sample_indices_
    assert ((ours < 0) == (theirs.labels_ < 0)).all()
    pairs = set(zip(ours[core], theirs.labels_[core], strict=True))
    assert len(pairs) == len(set(ours[core]))  # no cluster spans two of theirs
    assert k == 10 or len(pairs) == len(set(theirs.labels_[core]))
    if len(core):
        nearest_core = core[pairwise_distances(points, points[core]).argmin(axis=1)]
        assert (ours == ours[nearest_core])[ours >= 0].all()


def test_two_crescents_are_found_and_an_outlier_is_noise():
    points, truth = make_moons(400, noise=0.04, random_state=0)
    trial = try_settings(density_of(np.vstack([points, [[5, 5]]])), 0.2, 4)
    assert adjusted_rand_score([*truth, -1], trial.cluster) == 1
    assert trial.sizes.tolist() == [200, 200]


def test_the_curve_gives_the_share_of_articles_that_are_core():
    random = np.random.default_rng(0)
    density = density_of(random.random((80, 2)), random.choice([1, 2], 80))
    share, distance = k_distances(density, 4)
    for radius in np.unique(distance):
        core = density.roles(radius, 4)[0]
        assert share[distance <= radius].max() == pytest.approx(np.average(core, weights=density.weights))


@quick
@given(st.integers(0, 999), st.integers(3, 30))
def test_silhouettes_agree_with_scikit_learn(seed, count):
    random = np.random.default_rng(seed)
    points, groups = normalize(random.normal(size=(50, 6))), random.integers(-1, count, 50)
    theirs = silhouette_samples(points[groups >= 0], groups[groups >= 0], metric="cosine")
    assert silhouettes(points, groups) == pytest.approx(np.sort(theirs)[::-1], abs=1e-4)


def test_sampling_leaves_the_silhouette_of_many_small_stories_as_it_is():
    points, groups = make_blobs(3000, n_features=16, centers=1500, cluster_std=2, random_state=0)
    whole = silhouette_samples(points, groups, metric="cosine").mean()
    assert silhouettes(normalize(points), groups).mean() == pytest.approx(whole, abs=0.02)


def test_the_map_keeps_neighbours_together():
    points, groups = make_blobs(200, n_features=60, centers=10, random_state=0)
    places = lay_out(normalize(points))
    assert (groups[NearestNeighbors(n_neighbors=1).fit(places).kneighbors()[1][:, 0]] == groups).all()
    assert places.min() == pytest.approx(0, abs=1e-5) and places.max() == pytest.approx(1, abs=1e-5)
