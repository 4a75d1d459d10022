"""Each row's nearest neighbours, exactly, a block of rows at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from topics.cores import map_on_cores

NEIGHBOURS = 10
BLOCK_CELLS = 12_000_000
BLOCK_ROWS = 192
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


def map_blocks(work: Callable[[np.ndarray], T], rows: np.ndarray, width: int) -> list[T]:
    """Run `work` on blocks of rows, each small enough to hold `width` numbers for every row."""
    step = max(min(BLOCK_ROWS, BLOCK_CELLS // max(width, 1)), 1)
    # A block for each core keeps them busy through the steps that BLAS would leave to one.
    with _thread_pools().limit(limits=1, user_api="blas"):
        return map_on_cores(work, [rows[start : start + step] for start in range(0, max(len(rows), 1), step)])


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _best(scores: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    count, width = scores.shape
    columns = np.broadcast_to(np.arange(width), scores.shape)
    if (stride := width // FOLD) > k:
        # The k best lie in the k groups of columns with the best maxima, and a maximum is far cheaper than a partition.
        maxima = scores[:, : FOLD * stride].reshape(count, FOLD, stride).max(axis=1)
        groups = np.argpartition(maxima, -k, axis=1)[:, -k:]
        members = (groups[:, :, None] + stride * np.arange(FOLD)).reshape(count, k * FOLD)
        columns = np.hstack([members, columns[:, FOLD * stride :]])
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
