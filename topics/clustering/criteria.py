"""How good a merge of two clusters is. Higher is better."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topics.clustering.neighbours import Neighbours, all_nearest, nearest
from topics.clustering.space import Space


@dataclass(frozen=True, eq=False)
class Average:
    """The mean similarity over all pairs of members. Each row of `space` stands for `sizes` leaves."""

    space: Space
    sizes: np.ndarray

    def block(self, rows: np.ndarray) -> np.ndarray:
        return self.space.block(rows)

    def pairs(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return self.space.pairs(left, right)

    def neighbours(self) -> Neighbours:
        """Each leaf's best partners, before any merge."""
        return all_nearest(self.space)

    @staticmethod
    def height(scores: np.ndarray) -> np.ndarray:
        return np.maximum(1 - scores, 0)

    @cached_property
    def cohesion(self) -> np.ndarray:
        """Each cluster's similarity to itself."""
        return np.vecdot(self.space.dense, self.space.dense) + self.space.rare.power(2).sum(axis=1)


class Lenient(Average):
    """Average linkage that expects less of loose clusters.

    A big story told from many angles is less like itself than three reports of one court ruling are, so no single
    mean similarity suits both.
    """

    POWER = -0.2

    @cached_property
    def allowance(self) -> np.ndarray:
        return np.where(self.sizes > 1, np.clip(self.cohesion, 0.05, 1), 1) ** self.POWER

    def block(self, rows: np.ndarray) -> np.ndarray:
        block = self.space.block(rows)
        block *= self.allowance
        block *= self.allowance[rows, None]
        return block

    def pairs(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return self.space.pairs(left, right) * self.allowance[left] * self.allowance[right]


class Ward(Average):
    """Minus the rise in the within-cluster sum of squares (Ward 1963). Heights are SciPy's."""

    @cached_property
    def lightness(self) -> np.ndarray:
        return (1 / self.sizes).astype(np.float32)

    def block(self, rows: np.ndarray) -> np.ndarray:
        return self._score(self.space.block(rows), rows[:, None], slice(None))

    def pairs(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return self._score(self.space.pairs(left, right), left, right)

    def neighbours(self) -> Neighbours:
        return nearest(self.block, np.arange(len(self.space)), len(self.space))

    def _score(self, products: np.ndarray, left: np.ndarray, right: np.ndarray | slice) -> np.ndarray:
        products *= 2
        products -= self.cohesion[left]
        products -= self.cohesion[right]
        products /= self.lightness[left] + self.lightness[right]
        return products

    @staticmethod
    def height(scores: np.ndarray) -> np.ndarray:
        return np.sqrt(np.maximum(-2 * scores, 0))
