"""The topics that lie nearest to some articles."""

import numpy as np

from topics.ranking import Topics


def nearest_topics(topics: Topics, rows: np.ndarray, count: int) -> list[int]:
    """Ranks, nearest first, by mean likeness in wording and meaning. A topic that holds any of the rows is left out."""
    build, points = topics.day.build, topics.day.geometry().points
    terms = build.terms[rows]
    weight = np.bincount(terms[terms >= 0], minlength=len(build.vocabulary)) * topics.day.labeller.rarity**2
    likeness = _relative(np.append(weight, 0)[build.terms].sum(axis=1), rows)
    if points.shape[1]:
        centre = points[build.leaf[rows]].mean(axis=0, dtype=np.float32)
        likeness += _relative(np.einsum("ij,j->i", points, centre)[build.leaf], rows)
    members = topics.rank >= 0
    # The 1 keeps a chance pair of articles from outranking a whole related story.
    score = np.bincount(topics.rank[members], likeness[members], len(topics)) / (topics.sizes + 1)
    score[topics.rank[rows][members[rows]]] = 0
    return [int(rank) for rank in np.argsort(-score, kind="stable")[:count] if score[rank] > 0]


def _relative(likeness: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return likeness / (float(likeness[rows].mean()) or 1)
