"""Agglomerative clustering without an n x n matrix.

Each round merges every pair of clusters that are each other's nearest. For average and Ward linkage that gives the
same tree as merging the closest pair each time, because a merge never brings a cluster nearer to a third than the
nearer of its parts was. For the same reason a cluster's short list of neighbours, with a bound on all that is off the
list, outlasts most rounds, and the whole job costs little more than one pass over all pairs: O(n² d) time, O(n d)
memory.
"""

import numpy as np

from topics.clustering.criteria import Average
from topics.clustering.neighbours import Neighbours, best_first, nearest
from topics.clustering.space import mean_of_groups
from topics.clustering.tree import Tree, from_merges

TIE = 3e-7
LEAST_SEARCHED = 48


def agglomerate(clusters: Average, neighbours: Neighbours | None = None, *, floor: float = -np.inf) -> Tree:
    """Merge until no score is above `floor`; what is still apart joins at the floor's height.

    `neighbours` spares the first pass, if the caller has made it with the same scores.
    """
    count = len(clusters.sizes)
    state = _Round(clusters, neighbours or clusters.neighbours())
    merges, scores = [np.empty((0, 2), np.int64)], [np.empty(0)]
    made, recent = count, count
    while len(state.nodes) > 1:
        state.search(max(LEAST_SEARCHED, 4 * recent))
        left, right = state.mutual_pairs(floor)
        merges.append(np.column_stack([state.nodes[left], state.nodes[right]]))
        scores.append(state.scores[left, 0])
        state.nodes[left] = made + np.arange(recent := len(left))
        made += recent
        state.merge(left, right, floor)
    heights = clusters.height(np.concatenate([*scores, [floor]]))
    return from_merges(count, np.concatenate(merges), heights[:-1], rest=heights[-1])


class _Round:
    """The open clusters. Each lists its `near` clusters with their `scores`; no other scores above its `bound`."""

    def __init__(self, clusters: Average, neighbours: Neighbours) -> None:
        self.clusters = clusters
        self.nodes = np.arange(len(clusters.sizes))
        self.near, self.scores = neighbours.rows.copy(), neighbours.scores.copy()
        self.bound = self.scores[:, -1].copy()

    @property
    def sure(self) -> np.ndarray:
        return _at_least(self.scores[:, 0], self.bound)

    def search(self, budget: int) -> None:
        """Make new lists for clusters that cannot be sure of their nearest.

        Where all lean to one hub, each merge spoils every list; the budget then keeps a round's cost near its yield.
        """
        sure = self.sure
        if len(rows := np.flatnonzero(~sure)):
            wanted = np.isin(rows, self.near[sure, 0])
            rows = rows[np.lexsort((-self.bound[rows], ~wanted))[:budget]]
            found = nearest(self.clusters.block, rows, len(self.nodes))
            self.near[rows], self.scores[rows], self.bound[rows] = found.rows, found.scores, found.scores[:, -1]

    def mutual_pairs(self, floor: float) -> tuple[np.ndarray, np.ndarray]:
        """Disjoint pairs in which neither has anything nearer than the other."""
        sure, best, partner = self.sure, self.scores[:, 0], self.near[:, 0]
        rows = np.flatnonzero(sure & (best > floor))
        left = rows[sure[partner[rows]] & _at_least(best[rows], best[partner[rows]])]
        # Rows that tie for one partner are often as near to each other. Without them, ties would merge one a round.
        rows = rows[np.lexsort((best[rows], partner[rows]))]
        twins = np.flatnonzero((np.diff(partner[rows]) == 0) & _at_least(best[rows[:-1]], best[rows[1:]]))
        twins = twins[_at_least(self.clusters.pairs(rows[twins], rows[twins + 1]), best[rows[twins + 1]])]
        left, right = np.concatenate([left, rows[twins]]), np.concatenate([partner[left], rows[twins + 1]])
        turn = np.random.default_rng(0).permutation(len(left))
        first = np.full(len(best), len(left))
        np.minimum.at(first, np.concatenate([left, right]), np.tile(turn, 2))
        chosen = (first[left] == turn) & (first[right] == turn)
        return left[chosen], right[chosen]

    def merge(self, left: np.ndarray, right: np.ndarray, floor: float) -> None:
        """Put each right cluster into its left one, and close the clusters that have nothing left above the floor."""
        stays = np.maximum(self.scores[:, 0], self.bound) > floor
        stays[left], stays[right] = True, False
        if stays.all():
            return
        place = np.append(np.where(stays, np.cumsum(stays) - 1, -1), -1)  # the last entry maps the padding, -1
        place[right] = place[left]
        sizes = self.clusters.sizes.copy()
        sizes[left] += sizes[right]
        space = self.clusters.space.mixed(mean_of_groups(place[:-1], self.clusters.sizes))
        self.clusters = type(self.clusters)(space, sizes[stays])

        changed = np.append(~stays, False)
        changed[left] = True
        rows = np.flatnonzero(stays & (changed[:-1] | changed[self.near].any(axis=1)))
        inherited = np.full_like(self.near, -1)
        inherited[left] = self.near[right]
        self.bound[left] = np.maximum(self.bound[left], self.bound[right])
        near = np.hstack([self.near[rows], inherited[rows]])
        scores = np.where(changed[near] | changed[rows, None], np.nan, np.tile(self.scores[rows], 2))
        self.nodes, self.bound, self.scores = self.nodes[stays], self.bound[stays], self.scores[stays]
        self.near = place[self.near[stays]]
        self._relist(place[rows], place[near], scores)

    def _relist(self, rows: np.ndarray, near: np.ndarray, scores: np.ndarray) -> None:
        """Make lists from candidates that may repeat, scoring again those whose score is NaN."""
        order = np.argsort(near, axis=1)
        near, scores = np.take_along_axis(near, order, axis=1), np.take_along_axis(scores, order, axis=1)
        scores[(np.diff(near, axis=1, prepend=-1) == 0) | (near == rows[:, None])] = -np.inf
        row, column = np.nonzero(np.isnan(scores))
        ends = np.sort(np.column_stack([rows[row], near[row, column]]), axis=1)
        pairs, pair_of = np.unique(ends[:, 0] << 32 | ends[:, 1], return_inverse=True)
        scores[row, column] = self.clusters.pairs(pairs >> 32, pairs & 0xFFFFFFFF)[pair_of]
        near, scores = best_first(near, scores, self.near.shape[1] + 1)
        self.near[rows], self.scores[rows] = near[:, :-1], scores[:, :-1]
        self.bound[rows] = np.maximum(self.bound[rows], scores[:, -1])


def _at_least(score: np.ndarray, other: np.ndarray) -> np.ndarray:
    return score >= other - TIE
