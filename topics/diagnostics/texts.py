"""The distinct texts of a day that may be shown."""

from dataclasses import dataclass

import numpy as np

from topics.clustering.dbscan import Density
from topics.day import Day


@dataclass(frozen=True, eq=False)
class Texts:
    """For each text, its `leaf` and first shown row. In `density` it weighs its shown copies."""

    leaf: np.ndarray
    row: np.ndarray
    density: Density

    def __len__(self) -> int:
        return len(self.leaf)


def shown_texts(day: Day) -> Texts:
    """Withheld and hidden articles are nobody's neighbours, so that not even a count gives them away."""
    geometry, rows = day.geometry(), np.flatnonzero(day.shown)
    leaf, first, copies = np.unique(day.build.leaf[rows], return_index=True, return_counts=True)
    text_of = np.full(len(geometry.neighbours) + 1, -1)  # the last place is for the padding, -1
    text_of[leaf] = np.arange(len(leaf))
    neighbours = text_of[geometry.neighbours[leaf]]
    distances = np.where(neighbours < 0, np.inf, geometry.distances[leaf])
    order = np.argsort(distances, axis=1, kind="stable")
    neighbours, distances = (np.take_along_axis(table, order, axis=1) for table in (neighbours, distances))
    return Texts(leaf, rows[first], Density(neighbours, distances, copies))
