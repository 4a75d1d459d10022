"""A tree as a row of leaves and gaps."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from topics.clustering.tree import branch_around, branch_counts, branches, from_merges, gaps_between

GAPS = st.lists(st.sampled_from([0, 0.1, 0.25, 0.5, 0.5, 0.9, 1]), min_size=1, max_size=30).map(np.array)
quick = settings(max_examples=100, derandomize=True, deadline=None)


@quick
@given(GAPS, st.booleans())
def test_counts_are_those_of_the_cuts(gaps, singles):
    for height, count in zip(*branch_counts(gaps, singles=singles), strict=True):
        assert (np.bincount(branches(gaps > height)) > (not singles)).sum() == count


@quick
@given(GAPS, st.data())
def test_leaving_leaves_out_moves_no_other(gaps, data):
    kept = np.array(sorted(data.draw(st.sets(st.integers(0, len(gaps)), min_size=1))))
    for height in gaps:
        whole = branches(gaps > height)[kept]
        assert (gaps_between(gaps, kept) > height).tolist() == (np.diff(whole) > 0).tolist()


@quick
@given(GAPS, st.data())
def test_branch_around_is_the_lowest_that_holds_both(gaps, data):
    one, other = (data.draw(st.integers(0, len(gaps))) for _ in range(2))
    cuts = (branches(gaps > height) for height in sorted([0, *gaps]))
    lowest = next(cut for cut in cuts if cut[one] == cut[other])
    assert list(range(*branch_around(gaps, one, other))) == np.flatnonzero(lowest == lowest[one]).tolist()


def test_heights_never_fall_along_a_branch():
    tree = from_merges(4, np.array([[0, 1], [4, 2]]), np.array([0.4, 0.3]), rest=1)
    assert tree.order.tolist() == [3, 0, 1, 2]
    assert tree.gaps.tolist() == [1, 0.4, 0.4]
