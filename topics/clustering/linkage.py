"""A tree and its suggested cut, by each linkage on offer."""

from dataclasses import replace

import numpy as np

from topics.clustering.agglomerate import agglomerate
from topics.clustering.criteria import Average, Lenient, Ward
from topics.clustering.desks import desk_tree
from topics.clustering.neighbours import Neighbours, map_blocks
from topics.clustering.space import Space
from topics.clustering.suggestion import suggest_height
from topics.clustering.tree import Tree, branches, from_merges

MAX_LEAVES = {"news": 200_000, "average": 200_000, "ward": 200_000, "single": 15_000, "complete": 15_000}
STORY_HEIGHT, DESK_HEIGHT = 0.5, 0.65
LEAST_RELATED = 0.08
# The tightest, the usual and the loosest similarity at which each linkage's branches are stories.
STORY_RANGE = {
    "news": (0.46, 0.35, 0.12),
    "average": (0.42, 0.3, 0.1),
    "single": (0.65, 0.45, 0.25),
    "complete": (0.35, 0.22, 0.02),
    "ward": (0.45, 0.2, -0.6),
}
CANDIDATES = 18


def link(linkage: str, space: Space, neighbours: Neighbours, scale: float = 1) -> tuple[Tree, float]:
    """The tree of the rows, and the height that cuts it into stories. Similarities run `scale` times as high."""
    ones = np.ones(len(space), np.float32)
    if linkage == "news":
        tree = agglomerate(Lenient(space, ones), neighbours, floor=LEAST_RELATED * scale)
    elif linkage == "average":
        # Without embeddings no similarity is negative, and all that share no word tie at 0.
        tree = agglomerate(Average(space, ones), neighbours, floor=-np.inf if space.embedded else 0)
    elif linkage == "ward":
        tree = agglomerate(Ward(space, ones))
    else:
        tree = _from_full_matrix(linkage, space)
    distances = 1 - scale * np.array(STORY_RANGE[linkage])
    low, usual, high = np.sqrt(2 * distances) if linkage == "ward" else distances
    height = suggest_height(tree, space, np.linspace(low, high, CANDIDATES), usual, scale)
    if linkage != "news":
        return tree, height
    related = min((1 + height) / 2, 1 - LEAST_RELATED * scale - 1e-3)
    return _with_desks(tree, height, related, space, neighbours), STORY_HEIGHT


def _with_desks(tree: Tree, height: float, related: float, space: Space, neighbours: Neighbours) -> Tree:
    """Keep the merges into stories and related stories, put desks on top, and give heights a fixed meaning."""
    gaps = np.append(np.interp(tree.gaps, [0, height, related], [0, STORY_HEIGHT, DESK_HEIGHT]), 0)
    desks = desk_tree(space, neighbours, tree.labels(related))
    # Ward's heights grow with size and mean little to an editor. Here each step up halves the number of branches.
    remaining = np.argsort(np.argsort(-desks.gaps, kind="stable")) + 1
    above = 1 - (1 - DESK_HEIGHT) * np.log(remaining) / np.log(len(remaining) + 2)
    group = branches(tree.gaps > related)
    ends = np.flatnonzero(np.diff(group, append=-1))
    gaps[ends[desks.order[:-1]]] = above
    places = np.argsort(np.argsort(desks.order)[group], kind="stable")
    return replace(tree, order=tree.order[places], gaps=gaps[places][:-1])


def _from_full_matrix(linkage: str, space: Space) -> Tree:
    from scipy.cluster import hierarchy

    count = len(space)
    if count == 1:
        return Tree(np.zeros(1, np.int64), np.empty(0))
    distances = np.empty(count * (count - 1) // 2)

    def fill(rows: np.ndarray) -> None:
        for row, similarity in zip(rows.tolist(), space.block(rows), strict=True):
            start = row * (2 * count - row - 1) // 2
            distances[start : start + count - row - 1] = Average.height(similarity[row + 1 :])

    map_blocks(fill, np.arange(count), count)
    merges = hierarchy.linkage(distances, linkage)
    return from_merges(count, merges[:, :2].astype(np.int64), merges[:, 2])
