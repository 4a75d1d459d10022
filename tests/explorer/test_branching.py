"""Where a topic is parted into its angles."""

import numpy as np

from topics.branching import parting_height


def test_a_branch_is_parted_where_few_articles_are_left_alone():
    # Two groups of nine, which lower down are four pairs and ten lone articles.
    half = [0.1, 0.3, 0.1, 0.3, 0.3, 0.3, 0.3, 0.3]
    assert parting_height(np.array([*half, 0.45, *half]), 4) == 0.3


def test_even_groups_beat_a_pair_split_off_the_top():
    assert parting_height(np.array([0.1, 0.1, 0.1, 0.4, 0.1, 0.1, 0.1, 0.45, 0.1]), 4) == 0.1


def test_a_chain_is_cut_just_under_its_top():
    assert parting_height(np.array([0.1, 0.2, 0.3, 0.4]), 4) == 0.3
    assert parting_height(np.array([0.4]), 4) == 0
