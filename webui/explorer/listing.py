"""One page of the list, with the chosen topic opened, and the desks of the flat view."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from topics import branching
from topics.cut import Cut
from topics.ranking import Topic
from webui.explorer.address import Address
from webui.explorer.cards import Card, Line, cards, line, lines, texts
from webui.explorer.shortlist import TRAYS
from webui.explorer.view import View

PAGE = 20
MOST_DESKS = 30
FIRST_TEXTS, MOST_TEXTS = 8, 300
SUBTOPICS = 6

parts_of = lru_cache(maxsize=32)(branching.parts)


@dataclass(frozen=True)
class Paging:
    number: int
    total: int
    size: int = PAGE

    @classmethod
    def of(cls, address: Address, total: int, size: int = PAGE) -> "Paging":
        return cls(max(1, min(address.read("page", int) or 1, -(-total // size))), total, size)

    @property
    def part(self) -> slice:
        return slice((self.number - 1) * self.size, min(self.number * self.size, self.total))


@dataclass(frozen=True)
class Opened:
    """`unlisted` texts are left for a longer list, or for the topic's own page."""

    lines: list[Line]
    unlisted: int
    subtopics: list[tuple[Topic, Address]]
    finer: Address | None
    coarser: Address | None
    zoom: Address


def listing(view: View) -> dict[str, Any]:
    if view.tab in TRAYS:
        rows = view.shortlist.tray(view.tab)
        paging = Paging.of(view.address, len(rows))
        loose = [(line(view, row), view.topics.verdict(row)[1]) for row in rows[paging.part].tolist()]
        return {"paging": paging, "loose": loose}
    paging = Paging.of(view.address, len(view.ranks))
    ranks = view.ranks[paging.part].tolist()
    if view.selected is None:
        return {"paging": paging, "cards": cards(view, ranks)}
    ranks = ranks if view.selected in ranks else [view.selected, *ranks]
    found = cards(view, ranks)
    return {"paging": paging, "cards": found, "opened": _opened(view, found[ranks.index(view.selected)].topic)}


def _opened(view: View, topic: Topic) -> Opened:
    address, uid = view.address.but(page=None, whole=None), view.day.build.uid
    every, rows = texts(view, topic.rows), view.topics.rows(topic.rank)
    listed = every[: MOST_TEXTS if view.address["whole"] else FIRST_TEXTS]
    parts = parts_of(view.topics, topic.rank)
    apart = address.at(branching.finer(view.topics, topic.rank, parts.height) or Cut())
    subtopics = parts.page(0, SUBTOPICS) if len(parts) > 1 else []
    finer, coarser = branching.finer(view.topics, topic.rank), branching.coarser(view.topics, topic.rank)
    return Opened(
        lines=lines(view, listed),
        unlisted=len(every) - len(listed),
        subtopics=[(part, apart.but(topic=part.id)) for part in subtopics],
        finer=address.at(finer) if finer else None,
        coarser=address.at(coarser) if coarser else None,
        zoom=view.address.but(zoom=f"{uid[rows[0]]}:{uid[rows[-1]]}"),
    )


def desks(view: View) -> list[tuple[Card, list[Topic]]]:
    """Each K-means group with its leading stories."""
    return [(one, parts_of(view.topics, one.topic.rank).page(0, 4)) for one in cards(view, view.ranks[:MOST_DESKS])]
