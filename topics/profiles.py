"""What a story was about on one day, and which story of another day it is most like."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from scipy import sparse

from topics.build import numbered
from topics.clustering.neighbours import nearest
from topics.clustering.space import mean_of_groups, unit
from topics.embedding.centring import centred
from topics.vectors import SCALE, Leaves, fused, language_shares

PROFILE_TERMS = 64
SAME_STORY = 0.3
CHANCE_STEP = 0.08


@dataclass(frozen=True, eq=False)
class Profiles:
    """What each of a day's stories was about: its mean raw embedding, and its heaviest terms by key."""

    story: np.ndarray
    size: np.ndarray
    language: np.ndarray
    embedding: np.ndarray
    term_keys: np.ndarray
    term_weights: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Profiles":
        return Profiles(*(getattr(self, field.name)[rows] for field in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence["Profiles"]) -> "Profiles":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


def profile(leaves: Leaves, group: np.ndarray, is_news: np.ndarray) -> Profiles:
    """A profile for each group of leaves, as yet unnamed. Filler has size 0."""
    mean = mean_of_groups(group)
    count = group.max() + 1
    terms = (mean @ leaves.terms.matrix).tocoo()
    order = np.lexsort((-terms.data, terms.row))
    place = np.arange(len(order)) - np.searchsorted(terms.row, terms.row)
    kept = order[place < PROFILE_TERMS]
    keys, weights = np.zeros((count, PROFILE_TERMS), np.uint32), np.zeros((count, PROFILE_TERMS), np.float16)
    cells = terms.row[kept], place[place < PROFILE_TERMS]
    keys[cells], weights[cells] = leaves.terms.keys[terms.col[kept]], terms.data[kept]
    commonest = np.unique(leaves.language)[(mean @ language_shares(leaves.language)).argmax(axis=1)]
    embedding = (mean @ leaves.embeddings.astype(np.float32)).astype(np.float16)
    return Profiles(np.full(count, ""), np.bincount(group, is_news), commonest, embedding, keys, weights)


def matches(today: Profiles, past: Profiles, means: dict[str, np.ndarray], method: str) -> dict[int, str]:
    """The story of another day that each of today's news groups continues, if any."""
    both, count = Profiles.joined([today, past]), len(today.size)
    story = numbered(past.story.tolist())
    names = list(dict.fromkeys(past.story.tolist()))
    mean = mean_of_groups(np.concatenate([np.arange(count), count + story]), np.sqrt(np.maximum(both.size, 1)))
    row, place = np.nonzero(both.term_weights)
    columns = np.unique(both.term_keys[row, place], return_inverse=True)[1].astype(np.int32)
    cells = (both.term_weights[row, place].astype(np.float32), (row.astype(np.int32), columns))
    terms = mean @ sparse.csr_array(cells, shape=(len(both.size), columns.max(initial=0) + 1))
    terms = sparse.diags_array(np.maximum(terms.power(2).sum(axis=1), 1e-9) ** -0.5) @ terms
    points = unit(mean @ centred(both.embedding, both.language, means))
    space = fused(points, terms, mean @ language_shares(both.language), method)
    stories = space.mixed(mean_of_groups(np.maximum(np.arange(len(space)) - count, -1)))
    rows = np.flatnonzero(today.size)
    # Among more stories, one is likelier to be alike by chance: the bar rises with each tenfold beyond a hundred.
    least = SCALE[method] * (SAME_STORY + CHANCE_STEP * max(np.log10(len(stories) / 100), 0))
    best = nearest(lambda some: space.block(some, stories), rows, len(stories), k=1, same=False)
    return {
        row: names[match]
        for row, match, score in zip(rows.tolist(), best.rows[:, 0].tolist(), best.scores[:, 0], strict=True)
        if score >= least
    }
