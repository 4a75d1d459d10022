import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_blobs

from topics.clustering.kmeans import elbow, kmeans
from topics.clustering.knee import knee


@pytest.mark.parametrize(
    ("curve", "index"), [([90, 50, 10, 9, 8, 7], 2), ([1, 1, 1, 2, 30], 3), ([3, 2, 1], 0), ([5, 5, 5], 0), ([], 0)]
)
def test_knee(curve, index):
    assert knee(curve) == index


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1, max_size=20), st.integers(1, 8))
def test_labels_centres_and_sum_of_squares_agree(rows, k):
    points = np.array(rows, dtype=float)
    labels, centres, wcss = kmeans(points, k)
    sizes = np.bincount(labels).tolist()
    assert len(centres) == len(sizes) == min(k, len(set(rows)))
    assert sizes == sorted(sizes, reverse=True)
    assert wcss == pytest.approx(((points - centres[labels]) ** 2).sum(), abs=1e-9)


def test_sampling_keeps_a_tiny_far_cluster_and_the_scale_of_the_curve():
    points, _ = make_blobs([60_000, 40_000, 2], centers=[(0, 0), (10, 0), (900, 900)], random_state=0)
    labels, _, wcss = kmeans(points, 3)
    assert np.bincount(labels).tolist() == [60_000, 40_000, 2]
    curve = elbow(points, 6)
    assert curve.rows < len(points)
    assert curve.suggested == 3
    assert curve.wcss[2] == pytest.approx(wcss, rel=0.05)


def test_a_second_run_gives_the_same_split():
    points = np.random.default_rng(0).normal(size=(300, 20)).astype(np.float32)
    assert np.array_equal(kmeans(points, 8)[0], kmeans(points, 8)[0])
