"""What each tab of the list holds."""

from functools import cached_property, lru_cache

import numpy as np

from topics import signals
from topics.build import Kind
from topics.config import Config
from topics.cut import Cut
from topics.day import Day
from topics.ranking import NOISE, Topics
from webui.explorer.narrowing import Narrowing, matching_rows

TABS = {
    "topics": "Topics",
    "new": "New",
    "rising": "Rising",
    "missed": "Not covered",
    "standalone": "Standalone",
    "filler": "Filler",
}
MOST_THEMES = 14
TRAYS = ("standalone", "filler")

# A Day is replaced whenever anything in it changes, so it is a safe key.
cut_of = lru_cache(maxsize=16)(Day.cut)
_continuing_rows = lru_cache(maxsize=4)(signals.continuing_rows)
_own_rows = lru_cache(maxsize=4)(signals.own_rows)


def themes(day: Day) -> Cut:
    """A cut into as many broad topics as suit the size of the day."""
    return Cut(topics=min(MOST_THEMES, round(len(cut_of(day, Cut())) ** 0.5) + 2))


class Shortlist:
    """`matches` masks the rows that search and filters leave, and `hits` counts them by rank."""

    def __init__(self, day: Day, cut: Cut, narrowing: Narrowing, config: Config) -> None:
        self.topics: Topics = cut_of(day, cut)
        self.day, self.narrowing, self.outlet = day, narrowing, config.outlet
        self.matches = matching_rows(day, narrowing, config.timezone)
        self.hits = signals.tally(self.topics, self.matches)

    @cached_property
    def is_new(self) -> np.ndarray:
        return signals.new(self.topics, _continuing_rows(self.day))

    @cached_property
    def rise(self) -> np.ndarray:
        return signals.rise(self.topics)

    @cached_property
    def is_missed(self) -> np.ndarray:
        if not self.outlet:
            return np.zeros(len(self.topics), bool)
        return signals.not_covered(self.topics, _own_rows(self.day, self.outlet))

    @cached_property
    def has_own(self) -> bool:
        """Whether our outlet has any article in the day. If not, its name is probably misspelt."""
        return bool(self.outlet and _own_rows(self.day, self.outlet).any())

    def ranks(self, tab: str) -> np.ndarray:
        """A tab's topics in the order to list them. Beside a tray, the tree shows them all."""
        chosen = self.hits > 0
        if tab == "new":
            chosen &= self.is_new
        elif tab == "missed":
            chosen &= self.is_missed
        elif tab == "rising":
            chosen &= self.rise > 0
        ranks = np.flatnonzero(chosen)
        if tab == "rising":
            return ranks[np.argsort(-self.rise[ranks], kind="stable")]
        return ranks[np.argsort(-self.hits[ranks], kind="stable")] if self.narrowing else ranks

    def tray(self, tab: str) -> np.ndarray:
        """A tray's rows, newest first."""
        noise = self.topics.noise
        return noise[self._in_tray(tab)[noise]]

    def _in_tray(self, tab: str) -> np.ndarray:
        return (self.topics.rank == NOISE) & self.matches & ((self.day.kind == Kind.FILLER) == (tab == "filler"))

    def count(self, tab: str) -> int:
        return int(np.count_nonzero(self._in_tray(tab))) if tab in TRAYS else len(self.ranks(tab))
