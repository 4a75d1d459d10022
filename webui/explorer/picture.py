"""The laid-out tree at one cut: whose each branch is, its colour, and the names that there is room for."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from topics.build import Build
from topics.clustering.tree import branch_around, branches
from webui.explorer.layout import Layout
from webui.explorer.naming import names
from webui.explorer.view import View

COLOURS = 8
THINNEST_BAND = 3


@dataclass(frozen=True)
class Band:
    """A stretch of the picture that is all one topic."""

    rank: int
    top: float
    bottom: float


class Picture:
    def __init__(self, view: View, layout: Layout) -> None:
        self.view, self.layout = view, layout
        rank = view.topics.rank[layout.rows]
        lit = np.append(view.ranks, -1 if view.selected is None else view.selected)
        self.rank = np.where(np.isin(rank, lit), rank, -1)
        starts = np.flatnonzero(np.diff(self.rank, prepend=-2))
        ranks, tops = self.rank[starts], layout.edges[starts]
        bottoms = np.append(tops[1:], layout.edges[-1])
        seen = (ranks >= 0) & ((bottoms - tops >= THINNEST_BAND) | (ranks == view.selected))
        self.bands = [
            Band(*band) for band in zip(*(part[seen].tolist() for part in (ranks, tops, bottoms)), strict=True)
        ]
        self.colours = self._colours()

    def colour(self, rank: int) -> int:
        return self.colours[rank] if rank in self.colours else usual_colour(self.view, rank)

    def _colours(self) -> dict[int, int]:
        """Each topic keeps its usual colour, unless a bigger neighbour in the tree or the list has it."""
        colours: dict[int, int] = {}
        wide = [band for band in self.bands if band.bottom - band.top >= THINNEST_BAND]
        for place in sorted(range(len(wide)), key=lambda place: wide[place].top - wide[place].bottom):
            taken = {colours.get(band.rank) for band in wide[max(place - 2, 0) : place + 3]}
            taken |= {colours.get(wide[place].rank + step) for step in (-1, 1)}
            usual = usual_colour(self.view, wide[place].rank)
            free = (colour % COLOURS for colour in range(usual, usual + COLOURS) if colour % COLOURS not in taken)
            colours.setdefault(wide[place].rank, next(free))
        return colours

    def _owners(self, height: float) -> list[int]:
        """The topic of each node, or -1 if the cut runs through it."""
        nodes = self.layout.nodes
        branch = branches(self.view.cut.breaks(self.view.day.build, height))[self.layout.rows]
        owners, widest = [-1] * len(nodes), [0] * len(nodes)
        for number in reversed(range(len(nodes))):
            node = nodes[number]
            if branch[node.start] != branch[node.stop - 1]:
                owners[number] = -1
            elif node.is_tip:
                owners[number] = int(np.bincount(self.rank[node.start : node.stop] + 1).argmax()) - 1
            if node.parent >= 0 and node.stop - node.start > widest[node.parent]:
                owners[node.parent], widest[node.parent] = owners[number], node.stop - node.start
        return owners

    def drawing(self) -> dict[str, Any]:
        """What the browser draws. A node is [parent, height, top, bottom, colour], and a tip adds what it holds."""
        view, layout, build = self.view, self.layout, self.view.day.build
        nodes = [
            [*place, self.colour(owner) if owner >= 0 else -1, *held]
            for (place, held), owner in zip(_shapes(layout, build), self._owners(view.topics.height or 0), strict=True)
        ]
        return {
            "extent": round(float(layout.edges[-1])),
            "tallest": float(build.gaps.max(initial=0)),
            "nodes": nodes,
            "bands": [
                {
                    "id": view.topics.id(band.rank),
                    "top": round(band.top, 1),
                    "bottom": round(band.bottom, 1),
                    "colour": self.colour(band.rank),
                    "selected": band.rank == view.selected,
                }
                for band in self.bands
            ],
            "names": names(self),
            "matches": self._matches() if view.narrowing else [],
            "branches": self._own_cuts(),
        }

    def _matches(self) -> list[int]:
        leaf, edges = self.view.day.build.leaf, self.layout.edges
        found = np.isin(leaf[self.layout.rows], leaf[self.view.shortlist.matches])
        return np.unique(((edges[:-1] + edges[1:]) / 2)[found].astype(int)).tolist()

    def _own_cuts(self) -> list[tuple[float, float, float]]:
        """(height, top, bottom) for each stretch that is cut at a height of its own."""
        build, rows, edges = self.view.day.build, self.layout.rows, self.layout.edges
        heights = np.full(len(rows), -1.0)
        for one, other, height in self.view.cut.branches:
            if len(ends := build.rows([one, other])) == 2:
                heights[slice(*np.searchsorted(rows, branch_around(build.gaps, *ends)))] = height
        starts = np.flatnonzero(np.diff(heights, prepend=-2)).tolist()
        stretches = zip(starts, [*starts[1:], len(rows)], strict=True)
        return [(float(heights[a]), float(edges[a]), float(edges[b])) for a, b in stretches if heights[a] >= 0]


@lru_cache(maxsize=16)
def _shapes(layout: Layout, build: Build) -> list[tuple[tuple, tuple]]:
    """What no cut changes of each node: its parent and place, and a tip's best headline and number of others."""
    shapes, edges = [], layout.edges.round(1).tolist()
    for node in layout.nodes:
        rows = layout.rows[node.start : node.stop]
        held = (build.headline[rows[build.fitness[rows].argmax()]], len(rows) - 1) if node.is_tip else ()
        shapes.append(((node.parent, round(node.height, 4), edges[node.start], edges[node.stop]), held))
    return shapes


def usual_colour(view: View, rank: int) -> int:
    """By the topic's first row, which the larger branch brings to a merge: so colours hold as the cut moves."""
    return rank % COLOURS if view.cut.kmeans else int(view.topics.rows(rank)[0]) % COLOURS
