"""Each row's nearest neighbours, exactly, a block of rows at a time."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from topics.clustering.space import Space
from topics.cores import map_on_cores

NEIGHBOURS = 10
BLOCK_CELLS = 12_000_000
BLOCK_ROWS = 192
TILE = 1024
FOLD = 32
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Neighbours:
    """`rows` and `scores` are (n, k), best first, padded with -1 and -inf."""

    rows: np.ndarray
    scores: np.ndarray


def nearest(
    block: Callable[[np.ndarray], np.ndarray], rows: np.ndarray, width: int, *, k: int = NEIGHBOURS, same: bool = True
) -> Neighbours:
    """The k best of the `width` columns that `block` scores for each row. If `same`, column i is row i itself."""

    def search(some: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scores = block(some)
        if same:
            scores[np.arange(len(some)), some] = -np.inf
        return _best(scores, k)

    found, scores = zip(*map_blocks(search, rows, width), strict=True)
    return Neighbours(np.concatenate(found), np.concatenate(scores))


def all_nearest(space: Space) -> Neighbours:
    """Every row's nearest. Similarity is symmetric, so each tile off the diagonal serves its rows and its columns."""
    starts = range(0, len(space), TILE)
    parts = [space[start : start + TILE] for start in starts]

    def diagonal(number: int) -> tuple[np.ndarray, np.ndarray]:
        scores = parts[number].block(slice(None))
        np.fill_diagonal(scores, -np.inf)
        columns, scores = _best(scores, NEIGHBOURS)
        return np.where(columns < 0, -1, columns + starts[number]), scores

    def improvements(pair: tuple[int, int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        scores = parts[pair[0]].block(slice(None), parts[pair[1]])
        top, left = starts[pair[0]], starts[pair[1]]
        to_beat = np.minimum(least[top : top + TILE, None], least[left : left + TILE])
        row, column = np.divmod(np.flatnonzero(scores > to_beat), scores.shape[1])
        return top + row, left + column, scores[row, column]

    with _one_blas_thread():
        near, best = map(np.concatenate, zip(*map_on_cores(diagonal, range(len(parts))), strict=True))
        for step in range(1, len(parts) // 2 + 1):
            least = best[:, -1].copy()
            pairs = [(one, (one + step) % len(parts)) for one in range(step if 2 * step == len(parts) else len(parts))]
            row, column, score = map(np.concatenate, zip(*map_on_cores(improvements, pairs), strict=True))
            _improve(near, best, np.concatenate([row, column]), np.concatenate([column, row]), np.tile(score, 2))
    return Neighbours(near, best)


def _improve(near: np.ndarray, best: np.ndarray, row: np.ndarray, column: np.ndarray, score: np.ndarray) -> None:
    """Take scored pairs into the rows' lists."""
    order = np.flatnonzero(score > best[row, -1])
    order = order[np.lexsort((-score[order], row[order]))]
    rows, first, owner = np.unique(row[order], return_index=True, return_inverse=True)
    place = np.arange(len(order)) - first[owner]
    fits = place < NEIGHBOURS
    columns, scores = np.full((len(rows), NEIGHBOURS), -1), np.full((len(rows), NEIGHBOURS), -np.inf, np.float32)
    cells = owner[fits], place[fits]
    columns[cells], scores[cells] = column[order[fits]], score[order[fits]]
    near[rows], best[rows] = best_first(np.hstack([near[rows], columns]), np.hstack([best[rows], scores]), NEIGHBOURS)


def map_blocks(work: Callable[[np.ndarray], T], rows: np.ndarray, width: int) -> list[T]:
    """Run `work` on blocks of rows, each small enough to hold `width` numbers for every row."""
    step = max(min(BLOCK_ROWS, BLOCK_CELLS // max(width, 1)), 1)
    with _one_blas_thread():
        return map_on_cores(work, [rows[start : start + step] for start in range(0, max(len(rows), 1), step)])


def _one_blas_thread() -> AbstractContextManager:
    """A block for each core keeps them all busy through the steps that BLAS would leave to one."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _best(scores: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    count, width = scores.shape
    columns = np.broadcast_to(np.arange(width), scores.shape)
    fold = min(int((width / k) ** 0.5), FOLD)
    if fold > 1 and (stride := width // fold) > k:
        # The k best lie in the k groups of columns with the best maxima, and a maximum is far cheaper than a partition.
        maxima = scores[:, : fold * stride].reshape(count, fold, stride).max(axis=1)
        groups = np.argpartition(maxima, -k, axis=1)[:, -k:]
        members = (groups[:, :, None] + stride * np.arange(fold)).reshape(count, k * fold)
        columns = np.hstack([members, columns[:, fold * stride :]])
        scores = np.take_along_axis(scores, columns, axis=1)
    return best_first(columns, scores, k)


def best_first(columns: np.ndarray, scores: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The k best of each row's scored columns."""
    order = np.argsort(-scores, axis=1)[:, :k]
    kept = np.full((len(scores), k), -np.inf, np.float32)
    found = np.full((len(scores), k), -1, np.int32)
    kept[:, : order.shape[1]] = np.take_along_axis(scores, order, axis=1)
    found[:, : order.shape[1]] = np.take_along_axis(columns, order, axis=1)
    found[kept == -np.inf] = -1
    return found, kept
