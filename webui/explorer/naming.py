"""Which names stand beside the tree, and where. None overlaps another."""

from typing import TYPE_CHECKING, Any

import numpy as np

from webui.explorer.layout import LINE
from webui.language import translate

if TYPE_CHECKING:
    from webui.explorer.picture import Band, Picture

THINNEST_NAMED = 5


class _Column:
    def __init__(self, extent: float) -> None:
        self.extent = extent
        self.taken: list[float] = []

    def take(self, wish: float, slack: float, band: "Band | None" = None) -> float | None:
        """The free middle of a line that is nearest to the wish, if there is one within the slack and the band."""
        first, last = LINE / 2, self.extent - LINE / 2
        if band:
            first, last = max(first, band.top + LINE / 3), min(last, band.bottom - LINE / 3)
        wish = min(max(wish, first), last)
        tries = [wish, *(taken + side * LINE for taken in self.taken for side in (-1, 1))]
        for y in sorted((y for y in tries if abs(y - wish) <= slack), key=lambda y: abs(y - wish)):
            if first <= y <= last and all(abs(y - taken) > LINE - 1.5 for taken in self.taken):
                self.taken.append(y)
                return round(y, 1)
        return None


def names(picture: "Picture") -> list[dict[str, Any]]:
    """From the top down. A name is a `topic` to choose, the headline of an `article`, or a `frame` to zoom to."""
    view, layout = picture.view, picture.layout
    middles = (layout.edges[:-1] + layout.edges[1:]) / 2
    if layout.fits_headlines:
        return [_headline(picture, row, y) for row, y in zip(layout.rows.tolist(), middles.tolist(), strict=True)]

    widest: dict[int, Band] = {band.rank: band for band in sorted(picture.bands, key=lambda b: b.bottom - b.top)}
    bands = [b for b in widest.values() if b.bottom - b.top >= THINNEST_NAMED or b.rank == view.selected]
    bands.sort(key=lambda band: (band.rank != view.selected, band.bottom - band.top < LINE * 0.8, band.rank))
    is_opened = layout.is_zoomed or (view.topics.height or 0) > view.day.build.suggested
    column, placed = _Column(layout.edges[-1]), {}
    for band in bands:
        room = band.bottom - band.top
        wish = band.top + LINE / 2 if is_opened and room >= 2 * LINE else band.top + room / 2
        if (y := column.take(wish, max(room / 2 - LINE / 4, 4))) is not None:
            placed[band.rank] = y
    found = [
        {
            "y": placed[topic.rank],
            "topic": topic.id,
            "text": topic.label,
            "rank": topic.rank + 1,
            "size": len(topic.rows),
            "colour": picture.colour(topic.rank),
            "selected": topic.rank == view.selected,
            "embargoed": bool(view.embargoed[view.topics.rows(topic.rank)].any()),
        }
        for topic in view.topics.describe(placed)
    ]
    if is_opened:
        inside = {rank: widest[rank] for rank in placed if widest[rank].bottom - widest[rank].top >= 2 * LINE}
        found += _headlines_within(picture, column, inside, middles)
    return sorted(found + _unnamed(picture, column, [widest[rank] for rank in placed]), key=lambda name: name["y"])


def _unnamed(picture: "Picture", column: _Column, named: list["Band"]) -> list[dict[str, Any]]:
    """A count of the topics in each stretch between named ones."""
    edges = picture.layout.edges
    ends = [0, *sorted(end for band in named for end in (band.top, band.bottom)), float(edges[-1])]
    found = []
    for top, bottom in zip(ends[::2], ends[1::2], strict=True):
        ranks = set(picture.rank[slice(*np.searchsorted(edges, [top, bottom]))].tolist())
        count = len(ranks - {-1, *(band.rank for band in named)})
        if count and bottom - top >= LINE * 0.8 and (y := column.take((top + bottom) / 2, 2)):
            text = translate("{n} smaller topic|{n} smaller topics", n=count)
            found.append({"y": y, "frame": f"{top / edges[-1]},{bottom / edges[-1]}", "text": text})
    return found


def _headlines_within(picture: "Picture", column: _Column, bands: dict[int, "Band"], middles: np.ndarray) -> list[dict]:
    """Headlines for the room that is left in these topics: of their big stories, and then of any branch."""
    layout = picture.layout
    groups = list(layout.favoured)
    if layout.is_zoomed:
        groups = [places for places in groups if (picture.rank == picture.rank[places[0]]).sum() > len(places)]
        groups += sorted((np.arange(node.start, node.stop) for node in layout.nodes if node.is_tip), key=len)[::-1]
    chosen = []
    for places in groups:
        band = bands.get(picture.rank[places[0]])
        # The biggest story comes first in its branch, where the topic's name is: so it may stand a line further on.
        slack = LINE / 4 if len(places) == 1 else LINE * (0.7 if layout.is_zoomed else 1.2)
        if band and (y := column.take(float(np.median(middles[places])), slack, band)):
            chosen.append((layout.rows[places], y))
    labels = picture.view.day.labeller.label([rows for rows, _ in chosen])
    return [_headline(picture, label.rows[0], y) for label, (_, y) in zip(labels, chosen, strict=True)]


def _headline(picture: "Picture", row: int, y: float) -> dict[str, Any]:
    build = picture.view.day.build
    return {
        "y": round(y, 1),
        "article": build.uid[row],
        "text": build.headline[row],
        "source": build.source[row] if picture.layout.fits_headlines else "",
        "embargoed": bool(picture.view.embargoed[row]),
        "matches": bool(picture.view.narrowing and picture.view.shortlist.matches[row]),
    }
