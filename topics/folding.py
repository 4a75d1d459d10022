"""Fit a tree of any size into a picture: big stories get room, and what is too thin to draw folds into wedges."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, slots=True)
class Node:
    """The leaves from `start` to before `stop`. A tip is a single leaf or a wedge; any other node has two children."""

    start: int
    stop: int
    height: float
    parent: int
    is_tip: bool


def spread(count: int, wishes: list[tuple[np.ndarray, float]], extent: float) -> np.ndarray:
    """The count + 1 edges between leaves. Each (leaves, room) has at least its room; the rest share what is left."""
    wished = np.zeros(count)
    for leaves, room in wishes:
        wished[leaves] = room / len(leaves)
    even = extent / count
    for _ in range(4):
        favoured = wished > even
        even = max(extent - wished[favoured].sum(), extent / 10) / max(count - favoured.sum(), 1)
    edges = np.append(0, np.cumsum(np.maximum(wished, even)))
    return edges * extent / edges[-1]


def fold(gaps: np.ndarray, edges: np.ndarray, least: float) -> list[Node]:
    """The nodes to draw, parents first and from the top down. A branch with less room than `least` is not opened.

    Their number depends on the extent alone: of the slivers that peel off a long chain, only a few are kept.
    """
    nodes: list[Node] = []
    waiting = [(0, len(gaps) + 1, -1)]
    cell = (edges / (least / 2)).astype(int)
    while waiting:
        start, stop, parent = waiting.pop()
        inner = gaps[start : stop - 1]
        height = float(inner.max(initial=0))
        if stop - start == 1 or edges[stop] - edges[start] < least:
            nodes.append(Node(start, stop, height, parent, True))
            continue
        tied = np.flatnonzero(inner == height)
        middle = start + 1 + int(tied[len(tied) // 2])
        if cell[start] == cell[middle]:
            waiting.append((middle, stop, parent))
        elif cell[middle] == cell[stop]:
            waiting.append((start, middle, parent))
        else:
            waiting += [(middle, stop, len(nodes)), (start, middle, len(nodes))]
            nodes.append(Node(start, stop, height, parent, False))
    return nodes
