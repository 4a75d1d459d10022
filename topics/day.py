"""A stored tree as one reader may see it now, and the one function that cuts it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

import numpy as np

from topics import edits as editing
from topics.build import Build, Kind, LoadGeometry
from topics.clustering.tree import branches
from topics.cut import Cut, height_for
from topics.edits import Edit
from topics.labels import Labeller
from topics.ranking import Topics

MAX_CORRECTIONS = 8


@dataclass(frozen=True, kw_only=True)
class Edition:
    """What an editor published: a build, a cut, and the log of changes up to `last_edit`."""

    id: int
    span: str
    build_id: int
    cut: Cut
    last_edit: int
    editor: str
    at: datetime


@dataclass(frozen=True, kw_only=True, eq=False)
class Day:
    """`span` is a date, `last24`, or None for a batch that was never stored; `first_day` is the date it starts on.

    `withheld` are the uids that this reader may not see. `embargoed` gives the end of each embargo that is running.
    `history` counts each story's articles by day, for stories that run over more than one.
    """

    build: Build
    geometry: LoadGeometry
    span: str | None = None
    first_day: str | None = None
    build_id: int = 0
    built_at: datetime | None = None
    language: str = "en"
    edits: list[Edit] = field(default_factory=list)
    withheld: frozenset[str] = frozenset()
    embargoed: Mapping[str, datetime] = field(default_factory=dict)
    history: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    aliases: Mapping[str, str] = field(default_factory=dict)
    edition: Edition | None = None

    @cached_property
    def shown(self) -> np.ndarray:
        shown = ~editing.hidden(self.build, self.edits)
        shown[self.build.rows(list(self.withheld))] = False
        return shown

    @cached_property
    def kind(self) -> np.ndarray:
        return editing.verdicts(self.build, self.edits)

    @cached_property
    def labeller(self) -> Labeller:
        return Labeller(self.build, self.shown, self.language)

    @cached_property
    def points(self) -> np.ndarray:
        """A dense unit vector for each leaf."""
        from topics.points import leaf_points

        return leaf_points(self.build, self.geometry())

    def story_id(self, row: int) -> str:
        story = self.build.story[row]
        return self.aliases.get(story, story)

    def cut(self, cut: Cut | None = None, *, only: np.ndarray | None = None) -> Topics:
        """The ranked topics and the noise. `only` is a mask of the rows to consider, as a filter leaves them."""
        cut = cut or (self.edition.cut if self.edition else Cut())
        shown = self.shown if only is None else self.shown & only
        members = np.flatnonzero(shown if cut.keep_noise else shown & (self.kind == Kind.NEWS))
        if cut.kmeans is not None:
            return self._ranked(cut, None, self._kmeans(members, cut.kmeans), shown, members)
        if cut.topics is None:
            return self._at(cut, self.build.suggested if cut.height is None else cut.height, shown, members)
        # Editors' merges and splits change the count, so aim again by as much as the last try missed.
        tries: list[Topics] = []
        aim = cut.topics
        while len(tries) < (MAX_CORRECTIONS if self.edits else 1) and not (tries and len(tries[-1]) == cut.topics):
            height = height_for(self.build.gaps, members, aim, singles=cut.keep_noise)
            tries.append(self._at(cut, height, shown, members))
            aim += cut.topics - len(tries[-1])
        return min(tries, key=lambda topics: abs(len(topics) - (cut.topics or 0)))

    def _at(self, cut: Cut, height: float, shown: np.ndarray, members: np.ndarray) -> Topics:
        return self._ranked(cut, height, branches(cut.breaks(self.build, height)), shown, members)

    def _ranked(
        self, cut: Cut, height: float | None, group: np.ndarray, shown: np.ndarray, members: np.ndarray
    ) -> Topics:
        return Topics(self, cut, height, editing.regroup(self.build, self.edits, group), shown, members)

    def _kmeans(self, members: np.ndarray, k: int) -> np.ndarray:
        from topics.points import kmeans_groups

        return kmeans_groups(self.points, np.unique(self.build.leaf[members]), k)[self.build.leaf]
